#!/bin/bash
# Gives the guest users, with the real sshd, sudo, doas and polkit. It covers /etc and parts of /usr, so its caller
# needs a mount namespace of its own.
#
#   sudoer    may run only the recorder through sudo
#   doer      may do so through doas
#   desktop   is granted our polkit action, and no other
#   plain     may do nothing
[[ $(uname -n) == guest ]] || { echo "This is only for a guest" >&2; exit 2; }

add_users() {
    local user id=1500
    printf '%s\n' root:x:0:0::/run/home/root:/bin/bash sshd:x:100:100::/run:/bin/false polkitd:x:101:101::/run:/bin/false >/etc/passwd
    printf '%s\n' root:x:0: sshd:x:100: polkitd:x:101: team:x:2000:sudoer,doer,desktop >/etc/group
    for user in sudoer doer desktop plain; do
        echo "$user:x:$((++id)):$id::/run/home/$user:/bin/sh" >>/etc/passwd
        echo "$user:x:$id:" >>/etc/group
    done
    mkdir -p /run/home/{root,sudoer,doer,desktop,plain}
    for user in sudoer doer desktop plain; do chown "$user:" "/run/home/$user"; done
    echo 'echo Welcome; printf "no end of line"' >/run/home/root/.bashrc
    printf '%s\n' /bin/sh /bin/bash >/etc/shells
    printf '%s required pam_permit.so\n' auth account session | tee /etc/pam.d/polkit-1 >/etc/pam.d/other
    echo "127.0.0.1 localhost guest" >/etc/hosts
}

# set_up_logins TOOLS RECORDER POLICY PUBLIC_KEY
set_up_logins() {
    local folder installed=/usr/local/bin/timeslice-record
    mkdir -p /run/logins /run/sshd /run/dbus && cp /etc/ld.so.cache "$@" /run/logins || return
    for folder in /etc /usr/local /usr/libexec /usr/share; do mount -t tmpfs -o mode=755 none $folder || return; done
    mkdir -p /etc/{pam.d,ssh,polkit-1/rules.d} && cp /run/logins/ld.so.cache /etc
    tar -xf "/run/logins/${1##*/}" -C / && chmod u+s /usr/local/bin/{sudo,doas,pkexec} || return
    cp "/run/logins/${2##*/}" $installed
    sed "s|@RECORDER@|$installed|" "/run/logins/${3##*/}" >/usr/share/polkit-1/actions/org.timeslice.Timeslice.policy
    install -m 644 "/run/logins/${4##*/}" /etc/ssh/authorized_keys
    PATH=/usr/local/bin:$PATH
    add_users

    printf '%s\n' "sudoer ALL=(root) NOPASSWD: $installed --stream" 'Defaults !syslog, !fqdn' >/etc/sudoers
    echo "permit nopass doer as root cmd $installed" >/etc/doas.conf
    chmod 400 /etc/sudoers /etc/doas.conf
    cat >/etc/polkit-1/rules.d/desktop.rules <<'END'
polkit.addRule(function (action, subject) {
    if (action.id == "org.timeslice.Timeslice.record" && subject.user == "desktop")
        return polkit.Result.YES;
});
END
    ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/host_key
    printf '%s\n' 'ListenAddress 127.0.0.1' 'HostKey /etc/ssh/host_key' 'AuthorizedKeysFile /etc/ssh/authorized_keys' \
        'KexAlgorithms curve25519-sha256' 'StrictModes no' 'LoginGraceTime 0' 'PidFile /run/sshd.pid' >/etc/ssh/sshd_config
}

start_polkit() {
    cat >/etc/bus.conf <<'END'
<busconfig>
  <type>system</type>
  <listen>unix:path=/run/dbus/system_bus_socket</listen>
  <policy context="default">
    <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>
END
    dbus-daemon --config-file=/etc/bus.conf --nofork --nosyslog &
    until [[ -S /run/dbus/system_bus_socket ]]; do sleep 0.1; done
    polkitd >/run/polkitd.log 2>&1 &
    until grep -qs "Acquired the name" /run/polkitd.log; do
        kill -0 $! || { cat /run/polkitd.log; return 1; }
        sleep 0.2
    done
}
