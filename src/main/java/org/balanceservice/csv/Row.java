package org.balanceservice.csv;

import org.balanceservice.account.Write;

/** A readable row: the line of the file on which it starts, and the balance that it asks for. */
public record Row(long line, Write write) {}
