#!/bin/bash
# Records this folder's logs from real resolvers, in a network namespace with only loopback.
# Needs root, nsd, bind9, unbound, dnsmasq, coredns, pdns-recursor, drill, tcpdump and tshark.
set -euo pipefail

if [ "${1:-}" != --isolated ]; then
  exec unshare --net "$0" --isolated
fi
if [ "$(ip -o link | wc -l)" != 1 ]; then
  echo "refusing to run: this network namespace has more than loopback" >&2
  exit 1
fi

out=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
auth=127.0.0.2
resolver=127.0.0.53
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"
ip link set lo up
ip address add "$resolver/32" dev lo
export TZ=UTC

cat > zone <<END
example. 3600 SOA ns.example. admin.example. 1 7200 900 86400 60
example. 3600 NS ns.example.
example. 3600 MX 10 mail.example.
example. 3600 TXT "v=spf1 -all"
ns.example. 3600 A $auth
mail.example. 3600 A 192.0.2.25
www.example. 600 A 192.0.2.1
www.example. 600 A 192.0.2.2
www.example. 600 AAAA 2001:db8::1
img.example. 900 CNAME edge.example.
edge.example. 120 A 192.0.2.3
_sip._udp.example. 3600 SRV 0 5 5060 www.example.
END
cat > nsd.conf <<END
server:
  ip-address: $auth
  username: ""
  database: ""
  pidfile: ""
  xfrdfile: ""
  zonelistfile: "$work/zones"
  minimal-responses: yes
remote-control:
  control-enable: no
zone:
  name: example
  zonefile: "$work/zone"
END
cat > named.conf <<END
options {
  directory "$work"; pid-file none; session-keyfile none; dnssec-validation no; querylog yes;
  listen-on { $resolver; }; listen-on-v6 { ::1; }; forward only; forwarders { $auth; };
};
controls { };
logging {
  channel log { file "bind.log"; print-time yes; print-category yes; print-severity yes; };
  category queries { log; };
};
END
cat > unbound.conf <<END
server:
  interface: $resolver
  interface: ::1
  username: ""
  chroot: ""
  pidfile: ""
  use-syslog: no
  logfile: "$work/unbound.log"
  log-queries: yes
  log-replies: yes
  module-config: "iterator"
  do-not-query-localhost: no
forward-zone:
  name: "."
  forward-addr: $auth
END
cat > Corefile <<END
. {
  bind $resolver ::1
  log
  cache
  forward . $auth
}
END

# 14 lookups of 8 questions.
ask_all() {
  while read -r -a question; do
    drill "${question[@]}" > /dev/null
  done <<END
@$resolver www.example A
@$resolver www.example AAAA
@$resolver WWW.Example A
@$resolver img.example A
@$resolver missing.example A
@$resolver mail.example AAAA
@$resolver example MX
@$resolver example TXT
@$resolver _sip._udp.example SRV
@$resolver img.example A
@$resolver missing.example A
@$resolver mail.example AAAA
-t @$resolver www.example A
@::1 www.example AAAA
END
}

# Starts a resolver, asks it the questions and stops it.
exercise() {
  "$@" &
  local pid=$!
  sleep 3
  ask_all
  sleep 1
  kill "$pid"
  wait "$pid" || true
}

run_dnsmasq() {
  exec dnsmasq --keep-in-foreground --conf-file=/dev/null --no-resolv --no-hosts --pid-file= \
    --user=root --bind-interfaces --listen-address="$resolver,::1" --server="$auth" "$@"
}

run_powerdns() {
  exec pdns_recursor --config-dir=. --socket-dir=. --daemon=no --disable-syslog --threads=1 \
    --local-address="$resolver,::1" --dont-query= --forward-zones="example=$auth" --dnssec=off \
    --security-poll-suffix= --hint-file=no --quiet=no 2> >(grep 'qname=' > powerdns.log)
}

# What a collector does for CoreDNS, whose lines have no time.
add_times() {
  while IFS= read -r line; do
    echo "$(date +%Y-%m-%dT%H:%M:%S.%NZ) stdout F $line"
  done
}

nsd -d -c nsd.conf &
exercise named -f -n 1 -c named.conf
exercise run_dnsmasq --log-queries --log-facility="$work/dnsmasq.log"
exercise run_dnsmasq --log-queries=extra --log-facility="$work/dnsmasq-extra.log"
exercise coredns -conf Corefile > >(add_times > coredns.log)
exercise run_powerdns
tcpdump -n -U -Z root -i lo -w unbound.pcap "port 53 and not host $auth" &
exercise unbound -d -c unbound.conf
sleep 1
tshark -n -r unbound.pcap -Y dns -T fields -E header=y -e frame.time -e ip.src -e ip.dst \
  -e ipv6.src -e ipv6.dst -e dns.id -e dns.flags.response -e dns.qry.name -e dns.qry.type \
  -e dns.flags.rcode -e dns.resp.ttl -e dns.soa.minimum_ttl > tshark.tsv
install -m 644 ./*.log unbound.pcap tshark.tsv "$out"
