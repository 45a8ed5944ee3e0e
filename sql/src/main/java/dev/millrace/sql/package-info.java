/**
 * Turns Slipstream text into syntax trees. {@link dev.millrace.sql.ScriptParser} is the way in: it cuts a script into
 * statements, makes pasted punctuation plain, substitutes variables, chooses the dialect, parses, and tells of mistakes
 * at their place in the user's text.
 */
@NullMarked
package dev.millrace.sql;

import org.jspecify.annotations.NullMarked;
