; Clears W bytes from FSR up.
loop:   clrf    item
        incf    FSR, f
        addlw   -1
        btfss   STATUS, Z
        goto    loop
        return
