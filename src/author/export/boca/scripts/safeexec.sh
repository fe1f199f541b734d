# BOCA shows its judges the message, and has no verdict for this exit status.
give_up() {
    echo "$1" >&2
    exit 4
}

umask 022
export LC_ALL=C.UTF-8
here=$(pwd -P)

# Finds safeexec, the user who runs the teams' code, and the jail, if the autojudge works in one.
find_sandbox() {
    local account=bocajail
    safeexec=$(command -v safeexec) || give_up "safeexec is not installed"
    id "$account" > /dev/null 2>&1 || account=nobody
    user=$(id -u "$account") && group=$(id -g "$account") || give_up "there is no user $account"
    jail=
    if [[ $here == */bocajail/* ]]; then
        jail=${here%%/bocajail/*}/bocajail
    fi
}

# Makes the folder `work`, and the files for a command's output. These lie outside that folder, so
# that the command cannot put a link to an answer in their place.
make_work_folder() {
    mkdir work && touch stdin0 stdout0 stderr0 || give_up "cannot write in $here"
    chown "$user:$group" work stdout0 stderr0 2> /dev/null
}

# Usage: confined ROOT OPTION... -- COMMAND...
# Runs a command in `work`, with ROOT as its root folder unless that is empty.
confined() {
    local root=$1 place=(-n0 -C.) has_mounted= status
    shift
    if [ -n "$root" ]; then
        place=(-n1 "-R$root" "-C${here#"$root"}/work")
    fi
    # Java needs /proc, and safeexec finds stray processes there.
    if [ -d "$root/proc" ] && [ -n "$root" ] && [ ! -e "$root/proc/self" ]; then
        mount -t proc proc "$root/proc" && has_mounted=yes
    fi
    (
        cd work &&
            exec "$safeexec" "${place[@]}" "-U$user" "-G$group" -F256 -u256 \
                -i../stdin0 -o../stdout0 -e../stderr0 "$@"
    ) 2> safeexec.log
    status=$?
    [ -z "$has_mounted" ] || umount "$root/proc"
    cat safeexec.log >&2
    return "$status"
}

# safeexec counts KiB in a 32-bit number of bytes. BOCA's own scripts lift a limit with the second.
most_kib=2097151
unlimited=20000000
