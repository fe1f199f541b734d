# These read what a program of the problem left in the files $stdout and $stderr and in the folder
# $feedback. $worth is the points of the case, if it has any.

# Usage: among STATUS STATUS...
among() {
    status=$1 && shift
    case " $* " in *" $status "*) ;; *) false ;; esac
}

# Whether the program ended by an uncaught exception.
threw() {
    grep -q -e '^Traceback (most recent call last)' -e '^Exception in thread' \
        -e '^Unhandled Exception' -e '^Node\.js v' -e '\.rb:[0-9]*:in .*Error)$' "$stderr"
}

number_after() {
    sed -n "s/^$1[[:space:]]*\([^ )]*\).*/\1/p" "$stdout" "$stderr" | tail -n 1
}

integer_after() {
    tr -d '\r' < "$stderr" | sed -n "s/^$1\([0-9][0-9]*\)$/\1/p" | head -n 1
}

first_line() {
    tr -d '\r' < "$stdout" | awk 'NF { print; exit }'
}

# Usage: holds NUMBER CONDITION, where the condition is awk's and calls the number x.
holds() {
    printf '%s\n' "$1" | LC_ALL=C awk -v worth="$worth" '{ x = $1 + 0
        exit !(/^[ \t]*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?[ \t\r]*$/ && ('"$2"')) }'
}

# Usage: by_score NUMBER SOUND FULL, with the conditions that it is a score, and all that there is.
by_score() {
    if ! holds "$1" "$2"; then echo JE
    elif holds "$1" "$3"; then echo AC
    else echo WA
    fi
}
