-- dnsjit parse.lua CAPTURE.pcap [tcp]
-- The yardstick: decodes each packet's DNS header, and each response's question and answer
-- records, and does nothing with them. Prints the number of responses. Looking for TCP slows it
-- down, which would flatter our ratios, so it does that only when asked.
local objects = require("dnsjit.core.objects")

local PAYLOAD, TCP = objects.PAYLOAD, objects.TCP
local has_tcp = arg[3] == "tcp"
local MAX_LABELS = 16
local message = require("dnsjit.core.object.dns").new()
local question = require("dnsjit.core.object.dns.q").new()
local record = require("dnsjit.core.object.dns.rr").new()
local labels = require("dnsjit.core.object.dns.label").new(MAX_LABELS)

local capture = require("dnsjit.input.mmpcap").new()
local layers = require("dnsjit.filter.layer").new()
assert(capture:open(arg[2]) == 0, "cannot open the capture")
layers:producer(capture)
local next_packet, context = layers:produce()

local responses = 0
while true do
    local packet = next_packet(context)
    if packet == nil then break end
    if packet.obj_type == PAYLOAD and not (has_tcp and packet:cast().len == 0) then
        if has_tcp then message.includes_dnslen = packet.obj_prev.obj_type == TCP and 1 or 0 end
        message.obj_prev = packet
        if message:parse_header() == 0 and message.qr == 1 then
            message:parse_q(question, labels, MAX_LABELS)
            for _ = 1, message.ancount do message:parse_rr(record, labels, MAX_LABELS) end
            responses = responses + 1
        end
    end
end
print(responses)
