; A signed shift to the left. C is set on overflow, which is when a step changes the sign.
        incf    count, f
loop:   bcf     STATUS, C
        decfsz  count, f
        goto    step
        return
step:   movf    value.top, w
        rotate_left value
        xorwf   value.top, w
        addlw   0x80
        btfss   STATUS, C
        goto    loop
        return
