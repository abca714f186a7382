; A signed sum. C is set on overflow: the operands have one sign, and the result the other.
        comf    left.top, w
        xorwf   right.top, w
        movwf   alike
        add     left, right
        movf    left.top, w
        xorwf   right.top, w
        andwf   alike, w
        addlw   0x80
        return
