"""Runs in the guest: plugs in a touch panel, and taps it at these shares of its width and height."""

import fcntl
import os
import struct
import sys
import time

SIZE = 4096
EV_SYN, EV_KEY, EV_ABS, BTN_TOUCH, ABS_X, ABS_Y, INPUT_PROP_DIRECT = 0, 1, 3, 0x14A, 0, 1, 1
CREATE, SET_EVBIT, SET_KEYBIT, SET_ABSBIT, SET_PROPBIT = 0x5501, 0x40045564, 0x40045565, 0x40045567, 0x4004556E

panel = os.open("/dev/uinput", os.O_WRONLY)
for request, bits in {
    SET_EVBIT: (EV_KEY, EV_ABS),
    SET_KEYBIT: (BTN_TOUCH,),
    SET_ABSBIT: (ABS_X, ABS_Y),
    SET_PROPBIT: (INPUT_PROP_DIRECT,),
}.items():
    for bit in bits:
        fcntl.ioctl(panel, request, bit)
os.write(panel, struct.pack("80s4HI256i", b"Touch panel", 3, 1, 1, 1, 0, SIZE, SIZE, *[0] * 254))
fcntl.ioctl(panel, CREATE)
time.sleep(8)  # for udev and the compositor to take it up

x, y = (round(float(share) * SIZE) for share in sys.argv[1:])
for events in ([(EV_ABS, ABS_X, x), (EV_ABS, ABS_Y, y), (EV_KEY, BTN_TOUCH, 1)], [(EV_KEY, BTN_TOUCH, 0)]):
    os.write(panel, b"".join(struct.pack("16xHHi", *event) for event in [*events, (EV_SYN, 0, 0)]))
    time.sleep(0.1)
time.sleep(2)
