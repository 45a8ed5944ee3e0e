/** The threads that work in the background, none of which keeps the process from ending. */
@NullMarked
package dev.millrace.core.thread;

import org.jspecify.annotations.NullMarked;
