/**
 * The soak: it kills a real {@code millrace run} again and again under load, then checks what the jobs wrote. Neither
 * the expected rows nor the reading of the targets uses the engine's code.
 */
@NullMarked
package dev.millrace.cli.soak;

import org.jspecify.annotations.NullMarked;
