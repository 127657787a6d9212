"""dreamtrack, on a disk whose every flush takes as many seconds as SLOW_FLUSH says."""

import os
import time

from tracker.__main__ import main

fsync, delay = os.fsync, float(os.environ["SLOW_FLUSH"])


def slowly(descriptor):
    time.sleep(delay)
    fsync(descriptor)


os.fsync = slowly
main()
