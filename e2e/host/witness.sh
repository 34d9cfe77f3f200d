#!/bin/sh
# A task of e2e/host-test. It tells the sandbox's host what happens to it, so each note also shows that it had its network.
# It exits with 0 on any signal, unless it is STUBBORN. Only SIGHUP means that its work is done.
note() { busybox wget -qO- "http://10.99.0.1:7000/cgi-bin/note?$WHO,$1"; }

end() {
  note "$1"
  [ -z "$STUBBORN" ] || return 0
  sleep "$2" &
  wait $!
  note "$3,$(cat "$NOMAD_SECRETS_DIR/word")"
  exit 0
}

trap 'end signal,USR1 2 stopped' USR1
trap 'end signal,TERM 2 stopped' TERM
trap 'end signal,INT 2 stopped' INT
trap 'end finishing 0 finished' HUP
note started
while true; do
  sleep 86400 &
  wait $!
done
