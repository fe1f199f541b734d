# Asks the checkers that compile/EXT has built. One more argument may give the case's name, which is
# by default that of its input. BOCA shows its judges the last line that is printed.
name=${1:-${input##*/}}

checker_failed=7

export LC_ALL=C.UTF-8
[ -d ./checker ] || exit "$checker_failed"
checkers=$PWD/checker
work=$checkers/work
stdout=$checkers/stdout stderr=$checkers/stderr feedback=$work/feedback

# Usage: check VERDICT STDIN DATA COMMAND...
# Runs a checker among the case's files and those of the folder DATA, and exits unless the function
# VERDICT says that it accepts.
check() {
    local verdict=$1 stdin=$2 data=$checkers/$3
    shift 3
    rm -rf "$work"
    mkdir -p "$feedback" &&
        { [ ! -d "$data" ] || cp -R "$data/." "$work"; } &&
        cp "$input" "$work/input" &&
        cp "$answer" "$work/answer" &&
        cp "$output" "$work/output" || exit "$checker_failed"
    (
        ulimit -S -s hard
        ulimit -t 60
        cd "$work" && ONLINE_JUDGE=true exec "$@" < "$stdin" > "$stdout" 2> "$stderr"
    ) 2> /dev/null
    verdict=$("$verdict" $?)
    cat "$stdout" "$stderr" "$feedback"/*message.txt 2> /dev/null | tail -n 20
    case $verdict in
        AC) ;;
        WA) exit "$wrong_answer" ;;
        PE)
            # BOCA goes on after a presentation error, and a later failure would take its place.
            [ "$stops_at_pe" = no ] || echo "$presentation_error" > "$settled"
            exit "$presentation_error"
            ;;
        *) exit "$checker_failed" ;;
    esac
}

# A verdict that is in this file stands, whatever the later cases would get.
settled=compare/verdict
if [ -e "$settled" ]; then
    echo "See the first case that failed"
    exit "$(< "$settled")"
fi

number=${name%%-*}
[[ $number =~ ^[0-9]+$ ]] || number=0
check_case $((10#$number))
exit "$accepted"
