#!/bin/sh
# Takes a lock, renews it and releases it, with curl alone. Set HOLDFAST_URL and HOLDFAST_AUTH first.
set -eu

# The header goes by way of standard input, where other users' `ps` cannot see it.
post() {
    printf 'Authorization: Bearer %s\n' "$HOLDFAST_AUTH" |
        curl --silent --show-error --retry 3 --header @- --header 'Content-Type: application/json' \
            --data "$2" "$HOLDFAST_URL/v1/$1"
}

# field NAME JSON prints a field that is a number or a simple string.
field() {
    case $2 in *"\"$1\":"*) ;; *) return ;; esac
    value=${2#*\""$1"\":}
    value=${value#\"}
    echo "${value%%[\",\}]*}"
}

# With a claimId, a retry after a lost reply gets the same hold instead of waiting behind it.
claim=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
reply=$(post acquire '{"lock": "nightly-report", "ttlMs": 30000, "waitMs": 2000, "claimId": "'"$claim"'"}')
if [ "$(field granted "$reply")" != true ]; then
    echo "Not granted: $(field code "$reply")" >&2
    exit 75
fi
token=$(field token "$reply")
release() {
    reply=$(post release '{"token": "'"$token"'"}')
    if [ "$(field released "$reply")" = true ]; then echo Released; else echo "Not released: $(field code "$reply")" >&2; fi
}
trap release EXIT
echo "Holding the lock with fence $(field fence "$reply")"

for step in 1 2; do
    echo "Step $step of the work, which must take well under 30 s"
    reply=$(post keep-alive '{"token": "'"$token"'"}')
    if [ "$(field granted "$reply")" != true ]; then
        echo "Lost the lock: $(field code "$reply")" >&2
        exit 76
    fi
    token=$(field token "$reply")
done
