#!/bin/bash
# shellcheck source=tests/record/guest/common.sh
. "${0%/*}/common.sh"
[[ ${1-} == apart ]] || exec unshare --mount bash "$0" apart
# shellcheck source=tests/record/guest/logins.sh
. "${0%/*}/logins.sh"

ssh-keygen -q -t ed25519 -N '' -f /run/key
set_up_logins /run/bin/login-tools.tar "$recorder" "${0%/*}/../../../data/org.timeslice.Timeslice.policy.in" /run/key.pub || exit
recorder=/usr/local/bin/timeslice-record
busybox ip link set lo up
printf '%s\n' 'IdentityFile /run/key' 'BatchMode yes' 'UserKnownHostsFile /etc/ssh/known_hosts' >/etc/ssh/ssh_config
echo "localhost $(</etc/ssh/host_key.pub)" >/etc/ssh/known_hosts
/usr/local/bin/sshd -D -E /run/sshd.log &
sshd=$!
start_polkit || exit
until grep -qs listening /run/sshd.log || ! kill -0 $sshd; do sleep 0.1; done

# shellcheck disable=SC2016 # for the recorded shell
tell_identity='echo "I am $(id -u) $(id -G) in $PWD from $HOME"'

as() {
    setpriv --reuid="$1" --regid="$1" --init-groups "${@:2}"
}

# Starts a client in a process group of its own, as a terminal would, and waits until its command has spoken.
start_client() {
    local name=$1
    setsid "$recorder" -o "$@" 2>"$name.err" &
    client=$!
    until grep -qs "^I am" "$name.err" || ! kill -0 $client; do sleep 0.1; done
}

# Kills an sshd and those below it, but not what they have started.
kill_sshd() {
    local children child
    [[ $(</proc/"$1"/comm) == sshd ]] || return
    read -ra children <"/proc/$1/task/$1/children"
    kill -KILL "$1"
    for child in "${children[@]}"; do kill_sshd "$child"; done
}

# Prints the processes of that name that are left after a generous wait.
list_survivors() {
    for _ in {1..300}; do
        busybox pidof "$@" >/dev/null || return 0
        sleep 0.1
    done
    busybox pidof "$@"
}

# shellcheck disable=SC2016 # none of this may be expanded
record root --ssh root@localhost --signals sched -- printf '<%s>' '$(id)' '; echo' "it's" '' -o

start_client flight --ssh sudoer@localhost --signals sched --last 2s -- sh -c "$tell_identity; exec sleep 1000"
kill -INT -- -$client
wait $client
echo $? >flight.status

record no-rights --ssh plain@localhost --duration 1s
mv "$recorder" /run/hidden-recorder
note missing /run/hidden-recorder -o missing --ssh plain@localhost --duration 1s
mv /run/hidden-recorder "$recorder"

cp /usr/bin/sleep /run/grandchild
start_client dropped --ssh doer@localhost --signals sched -- sh -c "/run/grandchild 1000 & $tell_identity; wait"
until [[ -s dropped/cpu0 && -s dropped/cpu1 ]] || ! kill -0 $client; do sleep 0.1; done
kill_sshd $sshd
wait $client 2>/dev/null
echo $? >dropped.status
list_survivors timeslice-record grandchild >dropped.survivors

note doas as doer doas "$recorder" -o doas --signals sched -- sh -c "$tell_identity"
stat -c %u:%g doas doas/* >doas.owners

# Only the window starts pkexec, so here it takes the place of ssh.
mkdir /run/stand-in
printf '#!/bin/sh\nexec pkexec --disable-internal-agent %s --stream\n' "$recorder" >/run/stand-in/ssh
chmod +x /run/stand-in/ssh
through_pkexec() {
    note "$2" as "$1" env SHELL=/bin/sh PATH="/run/stand-in:$PATH" "$recorder" --ssh here -o "${@:2}"
}
through_pkexec desktop pkexec --signals sched -- sh -c "$tell_identity"
through_pkexec desktop greedy --buffer-size 1048576 --duration 1s
through_pkexec plain not-granted --duration 1s
note named-folder as desktop env SHELL=/bin/sh sh -c "pkexec $recorder --stream -o /run/named; exit"
[[ ! -e /run/named ]] || touch named-folder
