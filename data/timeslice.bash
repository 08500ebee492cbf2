# shellcheck shell=bash
# Commands, reports and options come from --help, so that a plugin's are offered too.
_timeslice() {
    local program=$1 word=$2 asked=() words=
    [[ $COMP_CWORD -gt 1 ]] && asked=("${COMP_WORDS[1]}")
    [[ $COMP_CWORD -gt 2 && ${COMP_WORDS[1]} == report ]] && asked+=("${COMP_WORDS[2]}")
    # Without a command first, --help would open the window.
    [[ ${#asked[@]} -gt 0 && ! ${asked[0]} =~ ^(info|report|events|export|compare|check|synth|record|plugins)$ ]] && asked=()

    if [[ $word == -* ]]; then
        words=$("$program" "${asked[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*')
    elif [[ $COMP_CWORD -eq 1 || ($COMP_CWORD -eq 2 && ${COMP_WORDS[1]} == report) ]]; then
        words=$("$program" "${asked[@]}" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _timeslice timeslice
