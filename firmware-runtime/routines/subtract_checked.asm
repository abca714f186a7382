; A signed difference. C is set on overflow: the operands differ in sign, and the result has that of the right one.
        movf    left.top, w
        xorwf   right.top, w
        movwf   unlike
        subtract left, right
        comf    left.top, w
        xorwf   right.top, w
        andwf   unlike, w
        addlw   0x80
        return
