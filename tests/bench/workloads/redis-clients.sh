# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# redis-clients.sh DIRECTORY COMMAND...: loads the server at ./socket, sends the commands, ends it.
set -eu
until [ -e socket ]; do sleep 0.02; done
"$1/redis-benchmark" -s socket -q -n 2000 -t set,get,incr,lpush,lpop,sadd,hset,zadd,lrange_100,mset
printf '%s\n' "${@:2}" 'SHUTDOWN NOSAVE' | "$1/redis-cli" -s socket
