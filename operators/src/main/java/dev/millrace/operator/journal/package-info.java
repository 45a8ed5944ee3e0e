/** The journal that checkpoints window state, and from which windows fire when their state is too large for memory. */
@NullMarked
package dev.millrace.operator.journal;

import org.jspecify.annotations.NullMarked;
