package dev.millrace.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.expression.typing.Literals;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveBuiltInsTest {
    /** A line is {@code expression => value : type}. */
    private static List<String> examples() throws IOException {
        try (InputStream in = HiveBuiltInsTest.class.getResourceAsStream("examples.txt")) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    @TestFactory
    Stream<DynamicTest> eachExampleHolds() throws IOException {
        return examples().stream()
                .map(line -> line.split(" => ", 2))
                .map(sides -> DynamicTest.dynamicTest(
                        sides[0],
                        () -> assertThat(outcome(sides[0])).as(sides[0]).isEqualTo(sides[1])));
    }

    /** Only a call shows that what a function needs of Hive was unpacked. */
    @Test
    void everyScalarFunctionHasAnExample() throws IOException {
        String examples = String.join("\n", examples());
        assertThat(HiveBuiltIns.names())
                .filteredOn(name -> HiveBuiltIns.find(name).orElseThrow().kind() == FunctionClass.Kind.SCALAR)
                .filteredOn(name -> !examples.contains(name + "("))
                .as("the notation takes field for a STRUCT's")
                .containsExactly("field");
        FunctionClass field = HiveBuiltIns.find("field").orElseThrow();
        assertThat(Calls.outcome(HiveScalars.call(
                        field,
                        Stream.of("b", "a", "b").<Expr>map(Literals::string).toList())))
                .isEqualTo("2 : int");
    }

    @Test
    void theTableNamesClassesThatLoadAndLeavesOurNamesAlone() {
        assertThat(HiveBuiltIns.names())
                .allSatisfy(name -> assertThat(HiveBuiltIns.find(name)).isPresent());
        assertThat(HiveBuiltIns.names()).doesNotContainAnyElementsOf(HiveTyping.functionNames());
    }

    @Test
    void aWrongCallIsRefusedWhenItIsTyped() {
        assertThatThrownBy(() -> outcome("levenshtein('a')"))
                .isInstanceOf(MillraceException.class)
                .hasMessage("cannot apply levenshtein to (string)");
    }

    @Test
    void aCallOnConstantsIsFoldedUnlessItFails() {
        assertThat(HiveTyping.foldInAnyZone(Calls.parse("soundex('Miller')", Map.of())))
                .isEqualTo(Literals.string("M460"));
        assertThat(outcome("if(=(rand(), 2), assert_true(false), 1)")).isEqualTo("1 : int");
        assertThatThrownBy(() -> outcome("assert_true(false)")).hasMessageContaining("assertion failed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<!DOCTYPE a SYSTEM \"URL\"><a/>",
                "<?xml version=\"1.0\"?> <!--> <a> --><!DOCTYPE a [<!ENTITY e SYSTEM \"URL\">]><a>&e;</a>"
            })
    void xmlFetchesNothing(String document) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            String xml = document.replace("URL", "http://127.0.0.1:" + server.getLocalPort());
            for (String function : List.of("xpath", "xpath_string")) {
                assertThatThrownBy(() -> outcome(function + "('" + xml + "', 'a')"))
                        .hasMessageContaining("XML with a DOCTYPE is refused");
            }
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    private static String outcome(String notation) {
        return Calls.outcome(Calls.parse(notation, Map.of()));
    }
}
