/** What every layer needs to know about the two kinds of SQL that Millrace runs. */
@NullMarked
package dev.millrace.core.language;

import org.jspecify.annotations.NullMarked;
