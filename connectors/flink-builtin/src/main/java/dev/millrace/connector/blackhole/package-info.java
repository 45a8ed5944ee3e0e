/** The {@code blackhole} connector: tables that take any row and keep none. */
@NullMarked
package dev.millrace.connector.blackhole;

import org.jspecify.annotations.NullMarked;
