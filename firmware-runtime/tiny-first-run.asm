; Gives erased EEPROM cells their first contents, for a host that cannot read them through Tiny Bootloader.
; It runs once: it then makes the slot, which led here, lead straight to the program's start.
; src/programmer/tiny/first-run.ts puts the constants in capitals and the macro `defaults` before this text.

value   equ     0x70

        errorlevel -302, -306
        org     ORIGIN
        bsf     STATUS, RP1
        defaults                ; sets EEADR, and calls `default` for each cell

        movlw   high SLOT
        movwf   EEADRH
        movlw   low SLOT
        movwf   EEADR
        movlw   high GOTO_START
        movwf   EEDATH
        movlw   low GOTO_START
        movwf   EEDATA
        bsf     STATUS, RP0
        bsf     EECON1, EEPGD
        call    write           ; a whole block of four
        call    write
        call    write
        call    write
        clrf    STATUS
        dw      GOTO_START

; Puts W in the cell at EEADR if that is erased, and goes on to the next cell.
default:
        movwf   value
        bsf     STATUS, RP0
        bcf     EECON1, EEPGD
        bsf     EECON1, RD
        bcf     STATUS, RP0
        incf    EEDATA, w
        btfss   STATUS, Z
        goto    next
        movf    value, w
        movwf   EEDATA
write:  bsf     STATUS, RP0
        bsf     EECON1, WREN
        movlw   0x55
        movwf   EECON2
        movlw   0xaa
        movwf   EECON2
        bsf     EECON1, WR
        nop
        nop
busy:   clrwdt
        btfsc   EECON1, WR
        goto    busy
        bcf     EECON1, WREN
        bcf     STATUS, RP0
next:   incf    EEADR, f
        return
        end
