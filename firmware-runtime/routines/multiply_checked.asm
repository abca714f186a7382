; A signed product as wide as its operands. C is set on overflow.
        movf    left.top, w
        xorwf   right.top, w
        movwf   sign
        btfsc   left.top, 7
        negate  left
        btfsc   right.top, 7
        negate  right
        clear   result
loop:   bcf     STATUS, C
        rotate_right right
        btfss   STATUS, C
        goto    next
        add_carry result, left
        btfsc   STATUS, C
        return
next:   if_zero right, signs
        rotate_left left                ; C is clear on both ways here
        btfss   STATUS, C
        goto    loop
        return
signs:  rlf     result.top, w
        btfss   sign, 7
        return
; Negated, a magnitude that fits is zero or has its sign bit set.
        complement result
        add_carry result, 1
        btfss   STATUS, C
        btfsc   result.top, 7
        goto    fits
        bsf     STATUS, C
        return
fits:   bcf     STATUS, C
        return
