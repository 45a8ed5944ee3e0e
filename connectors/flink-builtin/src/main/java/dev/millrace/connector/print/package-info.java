/** The {@code print} connector: tables that write each row as a line on the process's standard output or error. */
@NullMarked
package dev.millrace.connector.print;

import org.jspecify.annotations.NullMarked;
