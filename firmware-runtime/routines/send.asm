; Sends W.
wait:   btfss   PIR1, TXIF
        goto    wait
        movwf   TXREG
        return
