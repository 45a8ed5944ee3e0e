package dev.millrace.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Span;
import dev.millrace.sql.grammar.SlipstreamParser;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.TerminalNode;

/** The generated parser, made to stop at the first mistake and before the stack runs out. */
final class GuardedParser extends SlipstreamParser {
    /** One level of nesting passes through at most this many rules. */
    private static final int RULES_PER_LEVEL = 8;

    private final Source source;

    private GuardedParser(Source source, PredictionMode mode) {
        super(source.tokens());
        this.source = source;
        source.tokens().seek(0);
        removeErrorListeners();
        setTrimParseTree(true);
        setErrorHandler(new BailErrorStrategy());
        getInterpreter().setPredictionMode(mode);
    }

    /** Tries the quick prediction, which may refuse a correct statement, and then the exact one. */
    static <T> T parse(Source source, Function<SlipstreamParser, T> rule) {
        SyntaxErrors.checkTokens(source);
        try {
            return rule.apply(new GuardedParser(source, PredictionMode.SLL));
        } catch (ParseCancellationException quickFailure) {
            GuardedParser parser = new GuardedParser(source, PredictionMode.LL);
            try {
                return rule.apply(parser);
            } catch (ParseCancellationException failure) {
                throw SyntaxErrors.explain(source, (RecognitionException) requireNonNull(failure.getCause()));
            }
        }
    }

    @Override
    public void enterRule(ParserRuleContext context, int state, int ruleIndex) {
        checkDepth(context);
        super.enterRule(context, state, ruleIndex);
    }

    @Override
    public void enterRecursionRule(ParserRuleContext context, int state, int ruleIndex, int precedence) {
        checkDepth(context);
        super.enterRecursionRule(context, state, ruleIndex, precedence);
    }

    private void checkDepth(ParserRuleContext context) {
        if (context.depth() > StatementLimits.MAX_DEPTH * RULES_PER_LEVEL) {
            throw StatementLimits.tooDeep(source.span(getCurrentToken()));
        }
    }

    @Override
    protected void notYet() {
        notYet(getContext().children.stream()
                .filter(TerminalNode.class::isInstance)
                .map(word -> word.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" ")));
    }

    @Override
    protected void notYet(String construct) {
        Span span = source.span(getContext().getStart(), getTokenStream().LT(-1));
        throw new MillraceException(span, construct + " is not supported yet", null);
    }
}
