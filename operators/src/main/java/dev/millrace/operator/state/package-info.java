/** How much memory the state of operators may take, and how large it is. */
@NullMarked
package dev.millrace.operator.state;

import org.jspecify.annotations.NullMarked;
