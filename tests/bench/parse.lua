-- dnsjit parse.lua CAPTURE.pcap
-- The yardstick: decodes each packet's DNS header, and each response's question and answer
-- records, and does nothing with them. Prints the number of responses.
local objects = require("dnsjit.core.objects")

local MAX_LABELS = 16
local message = require("dnsjit.core.object.dns").new()
local question = require("dnsjit.core.object.dns.q").new()
local record = require("dnsjit.core.object.dns.rr").new()
local labels = require("dnsjit.core.object.dns.label").new(MAX_LABELS)

local function parse_response(payload)
    message.obj_prev = payload
    if message:parse_header() ~= 0 or message.qr ~= 1 then return false end
    if message:parse_q(question, labels, MAX_LABELS) ~= 0 then return false end
    for _ = 1, message.ancount do message:parse_rr(record, labels, MAX_LABELS) end
    return true
end

local capture = require("dnsjit.input.mmpcap").new()
local layers = require("dnsjit.filter.layer").new()
assert(capture:open(arg[2]) == 0, "cannot open the capture")
layers:producer(capture)
local next_packet, context = layers:produce()

local responses = 0
while true do
    local packet = next_packet(context)
    if packet == nil then break end
    if packet.obj_type == objects.PAYLOAD and parse_response(packet) then
        responses = responses + 1
    end
end
print(responses)
