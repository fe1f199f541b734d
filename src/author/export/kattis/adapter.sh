feedback=${feedback%/}
case $input in /*) ;; *) input=$PWD/$input ;; esac
case $answer in /*) ;; *) answer=$PWD/$answer ;; esac
case $feedback in /*) ;; *) feedback=$PWD/$feedback ;; esac

# The folder for feedback is the one place where every judge lets a validator write.
work=$(mktemp -d "$feedback/work.XXXXXX") || exit 1
trap 'rm -rf "$work" "$feedback/score.txt" "$feedback/score_multiplier.txt"' EXIT
output=$work/output stdout=$work/stdout stderr=$work/stderr
: > "$output"
: > "$stdout"

# Usage: trim_answer LENGTH, for an answer whose last blank lines only tell its case from another.
trim_answer() {
    head -c "$1" "$answer" > "$work/answer" && answer=$work/answer
}

pass_on_message() {
    cat "$stderr" "$stdout" | head -c 4000 >> "$feedback/judgemessage.txt"
}

# Usage: exit_unless_accepted VERDICT STATUS, where the function VERDICT reads a program's reply.
exit_unless_accepted() {
    case $("$1" "$2") in
        AC) return ;;
        WA) ;;
        # Other judges call this a wrong answer. juiz reads the file, and keeps the difference.
        PE) echo 'Presentation error' > "$feedback/presentation_error.txt" ;;
        *)
            pass_on_message
            cat "$stderr" >&2
            echo "the program of the problem ended with status $2" >&2
            exit 1
            ;;
    esac
    pass_on_message
    exit "$wrong_answer"
}
