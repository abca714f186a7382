; The low bytes of a product. It stops when the multiplier has no bits left.
        if signed
        btfss   multiplier.top, 7
        goto    start
        negate  multiplier
        negate  multiplicand
        endif
start:  clear   product
loop:   bcf     STATUS, C
        rotate_right multiplier
        btfsc   STATUS, C
        add     product, multiplicand
        bcf     STATUS, C
        rotate_left multiplicand
        unless_zero multiplier, loop
        return
