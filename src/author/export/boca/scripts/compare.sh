# Usage: compare/EXT OUTPUT ANSWER INPUT [CASE]
# Asks the checkers that compile/EXT has built. The case's name is by default that of its input.
# BOCA shows its judges the last line that is printed.
output=$1 answer=$2 input=$3 name=${4:-${3##*/}}

accepted=4 presentation_error=5 wrong_answer=6 checker_failed=7

export LC_ALL=C.UTF-8
[ -d ./checker ] || exit "$checker_failed"
checkers=$PWD/checker
printed=$checkers/stdout
reported=$checkers/stderr

# Usage: holds CONDITION NUMBER, where the condition is awk's and calls the number x.
holds() {
    [[ $2 =~ ^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$ ]] &&
        awk -v text="$2" "BEGIN { x = text + 0; exit !($1) }"
}

# Prints the number that follows these words at the start of the checker's last such line.
number_after() {
    sed -n "s/^$1 *\([^ )]*\).*/\1/p" "$printed" "$reported" | tail -n 1
}

# An uncaught exception exits with 1, and says nothing about the solution.
threw() {
    grep -q -e '^Traceback (most recent call last)' -e '^Exception in thread ' "$reported"
}

# Usage: by_points POINTS, with `full_marks` as the condition on them. Fewer are a wrong answer.
by_points() {
    holds 'x >= 0' "$1" || return "$checker_failed"
    holds "$full_marks" "$1" && return "$accepted"
    return "$wrong_answer"
}

by_percent() {
    holds 'x > 100' "$1" && return "$checker_failed"
    full_marks='x == 100' by_points "$1"
}

# Each of these turns the exit status of a checker in its protocol into BOCA's.

rule_testlib() {
    local percent
    percent=$(number_after 'partially correct (')
    if holds 'x >= 0' "$percent"; then
        by_percent "$percent"
        return
    fi
    case $1 in
        0) return "$accepted" ;;
        1) threw || return "$wrong_answer" ;;
        2 | 4 | 8) return "$presentation_error" ;;
        7) "${2:-by_points}" "$(number_after 'points ')"; return ;;
    esac
    return "$checker_failed"
}

rule_testlib_percent() {
    rule_testlib "$1" by_percent
}

rule_kattis() {
    case $1 in
        42) return "$accepted" ;;
        43)
            # A validator that juiz exported for Kattis tells of a presentation error in this way.
            [ ! -e "$work/feedback/presentation_error.txt" ] || return "$presentation_error"
            return "$wrong_answer"
            ;;
    esac
    return "$checker_failed"
}

rule_boca() {
    case $1 in
        4 | 5 | 6) return "$1" ;;
    esac
    return "$checker_failed"
}

# Such a checker may reject by a failed assertion. A status above 128 is death by a signal.
rule_oj() {
    [ "$1" -ne 0 ] || return "$accepted"
    if [ "$1" -gt 128 ] && [ "$1" -le 192 ] || { threw && ! grep -q AssertionError "$reported"; }; then
        return "$checker_failed"
    fi
    return "$wrong_answer"
}

rule_cms() {
    local share
    share=$(awk 'NF { print $1; exit }' "$printed")
    [ "$1" -eq 0 ] && holds 'x >= -1e-6 && x <= 1 + 1e-6' "$share" || return "$checker_failed"
    holds 'x >= 1' "$share" && return "$accepted"
    return "$wrong_answer"
}

rule_dmoj() {
    case $1 in
        0) return "$accepted" ;;
        1) return "$wrong_answer" ;;
    esac
    return "$checker_failed"
}

rule_dmoj_testlib() {
    case $1 in
        2) return "$wrong_answer" ;;
        7) by_points "$(number_after 'points ')" ;;
        *) rule_dmoj "$1" ;;
    esac
}

# Usage: check PROTOCOL DATA COMMAND...
# Runs a checker among the case's files and those of the folder DATA, and exits unless it accepts.
check() {
    local protocol=$1 data=$checkers/$2 work=$checkers/work stdin=/dev/null verdict
    shift 2
    rm -rf "$work"
    mkdir -p "$work/feedback" &&
        { [ ! -d "$data" ] || cp -R "$data/." "$work"; } &&
        cp "$input" "$work/input" &&
        cp "$answer" "$work/answer" &&
        cp "$output" "$work/output" || exit "$checker_failed"
    [ "$protocol" != kattis ] || stdin=output
    (
        ulimit -S -s hard
        ulimit -t 60
        cd "$work" && ONLINE_JUDGE=true exec "$@" < "$stdin" > "$printed" 2> "$reported"
    ) 2> /dev/null
    "rule_$protocol" $?
    verdict=$?
    cat "$printed" "$reported" "$work"/feedback/*message.txt 2> /dev/null | tail -n 20
    exit_unless_accepted "$verdict"
}

# Usage: compare NUMBER
# Runs the checker that stands for a comparison, which needs no folder of its own.
compare() {
    "$checkers/$1/a.out" "$input" "$output" "$answer" 2>&1
    case $? in
        0) ;;
        1) exit_unless_accepted "$wrong_answer" ;;
        2) exit_unless_accepted "$presentation_error" ;;
        *) exit "$checker_failed" ;;
    esac
}

exit_unless_accepted() {
    [ "$1" -ne "$accepted" ] || return 0
    # BOCA goes on after a presentation error, and a later failure would take its place.
    if [ "$1" -eq "$presentation_error" ] && [ "$stops_at_pe" = yes ]; then
        echo "$1" > "$settled"
    fi
    exit "$1"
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
