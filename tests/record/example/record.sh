#!/bin/bash
# The half of make-example.sh that runs in the guest: a video player, a build, and a real-time task in the way.
set -eu
results=$PWD
cp timeslice-record workload /run
cd /run
./timeslice-record -o example --stacks -- ./workload 2500 \
    audio-mixer,run=700,period=10000,fifo=60 \
    video-decoder,run=5500,period=16667,calls=3 \
    compositor,run=2500,cpu=1 \
    sensor-hub,run=1000,period=50000,deadline=4000 \
    indexer,run=12000,period=120000,nice=10 \
    firmware-poll,run=60000,period=1000000,fifo=50,cpu=1,from=1700000,until=1800000 \
    compiler,run=70000,period=80000,from={500000,520000,560000,600000},until=1000000 \
    linker,run=300000,period=300000,from=1020000,until=1320000
cp -r example "$results"
