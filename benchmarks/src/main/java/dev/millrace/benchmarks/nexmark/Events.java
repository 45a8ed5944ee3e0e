package dev.millrace.benchmarks.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.trial.Checksum;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * Nexmark's stream as JSON. Each <em>round</em> of 50 events has a new person, three new auctions and 46 bids. An event
 * depends only on the seed and on its own number.
 *
 * <p>Two things keep results from depending on which partition is read first: no two bids for an auction have the same
 * price, and at 25,000 events a second those of one millisecond share a partition.
 *
 * @param millisAt the time of an event, by its number
 */
public record Events(long seed, LongUnaryOperator millisAt) {
    /** The table's columns. */
    public static final String COLUMNS = """
            event_type INT,
            person ROW<id BIGINT, name STRING, emailAddress STRING, creditCard STRING, city STRING, state STRING,
                       `dateTime` BIGINT, extra STRING>,
            auction ROW<id BIGINT, itemName STRING, description STRING, initialBid BIGINT, reserve BIGINT,
                        `dateTime` BIGINT, expires BIGINT, seller BIGINT, category BIGINT, extra STRING>,
            bid ROW<auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, `dateTime` BIGINT,
                    extra STRING>,
            `dateTime` AS TO_TIMESTAMP_LTZ(CASE event_type
                WHEN 0 THEN person.`dateTime` WHEN 1 THEN auction.`dateTime` ELSE bid.`dateTime` END, 3),
            WATERMARK FOR `dateTime` AS `dateTime` - INTERVAL '4' SECOND""";

    /** One for each kind of event, over the table {@code events}. */
    public static final List<String> VIEWS = List.of("""
            CREATE VIEW person AS
            SELECT person.id, person.name, person.emailAddress, person.creditCard, person.city, person.state,
                   `dateTime`, person.extra
            FROM events WHERE event_type = 0""", """
            CREATE VIEW auction AS
            SELECT auction.id, auction.itemName, auction.description, auction.initialBid, auction.reserve, `dateTime`,
                   TO_TIMESTAMP_LTZ(auction.expires, 3) AS expires, auction.seller, auction.category, auction.extra
            FROM events WHERE event_type = 1""", """
            CREATE VIEW bid AS
            SELECT bid.auction, bid.bidder, bid.price, bid.channel, bid.url, `dateTime`, bid.extra
            FROM events WHERE event_type = 2""");

    private static final int ROUND = 50;
    private static final int HALF_ROUND = ROUND / 2;
    private static final int AUCTIONS_PER_ROUND = 3;

    private static final int FIRST_ID = 1000;
    private static final int FIRST_CATEGORY = 10;
    private static final int CATEGORIES = 5;
    private static final int CHANNELS = 10_000;
    private static final int OPEN_AUCTIONS = 100;
    private static final int ACTIVE_PEOPLE = 1000;

    /** How many people and auctions that are yet to come an event may name. */
    private static final int IDS_AHEAD = 10;

    /** The hot seller, bidder and auction give way to the next after this many new ids. */
    private static final int HOT_SPAN = 100;

    /** More events than lie between an auction's first bid and its last. */
    private static final int PRICE_STEP = 2000;

    // What the fields of each kind come to on average, with a number or a time as eight bytes.
    private static final int PERSON_BYTES = 200;
    private static final int AUCTION_BYTES = 500;
    private static final int BID_BYTES = 100;

    private static final List<String> HOT_CHANNELS = List.of("Apple", "Baidu", "Facebook", "Google");
    private static final List<String> STATES = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
    private static final List<String> CITIES = List.of(
            "Tucson", "San Diego", "Sacramento", "Nampa", "Eugene", "Salem", "Spokane", "Tacoma", "Olympia", "Laramie");
    private static final List<String> GIVEN_NAMES =
            List.of("Ada", "Boris", "Chen", "Dara", "Emeka", "Farah", "Greta", "Hiro", "Ines", "Jonas", "Kavya");
    private static final List<String> FAMILY_NAMES =
            List.of("Alvarez", "Brandt", "Costa", "Dubois", "Eriksen", "Fujita", "Gupta", "Haddad", "Ivanov");

    /** The number of bids among so many messages. */
    public static long bids(long messages) {
        return LongStream.range(0, messages)
                .filter(message -> eventOf(message) % ROUND > AUCTIONS_PER_ROUND)
                .count();
    }

    /** Even messages are for one partition, and odd ones for the other. */
    public byte[] message(long message) {
        long event = eventOf(message);
        SplittableRandom random = random(event);
        long place = event % ROUND;
        String json = place == 0
                ? "{\"event_type\":0,\"person\":" + person(event, random) + ",\"auction\":null,\"bid\":null}"
                : place <= AUCTIONS_PER_ROUND
                        ? "{\"event_type\":1,\"person\":null,\"auction\":" + auction(event, random) + ",\"bid\":null}"
                        : "{\"event_type\":2,\"person\":null,\"auction\":null,\"bid\":" + bid(event, random) + "}";
        return json.getBytes(UTF_8);
    }

    /** Each partition gets half of each round. They take turns at the first half, whose events are larger. */
    private static long eventOf(long message) {
        long round = message / ROUND;
        return round * ROUND + (message + round) % 2 * HALF_ROUND + message % ROUND / 2;
    }

    private String person(long event, SplittableRandom random) {
        String name = oneOf(GIVEN_NAMES, random) + " " + oneOf(FAMILY_NAMES, random);
        String email = words(7, ' ', random) + "@" + words(5, ' ', random) + ".com";
        String card = digits(random) + " " + digits(random) + " " + digits(random) + " " + digits(random);
        String city = oneOf(CITIES, random);
        String state = oneOf(STATES, random);
        int bytes = Long.BYTES + name.length() + email.length() + card.length() + city.length() + state.length();
        return "{\"id\":" + (FIRST_ID + newestPerson(event)) + ",\"name\":\"" + name + "\",\"emailAddress\":\"" + email
                + "\",\"creditCard\":\"" + card + "\",\"city\":\"" + city + "\",\"state\":\"" + state
                + "\",\"dateTime\":" + millisAt.applyAsLong(event) + extra(PERSON_BYTES - bytes, random);
    }

    private String auction(long event, SplittableRandom random) {
        String item = words(20, ' ', random);
        String description = words(100, ' ', random);
        long initialBid = price(random);
        long opened = millisAt.applyAsLong(event);
        long meanMillis = millisAt.applyAsLong(event + OPEN_AUCTIONS * ROUND / AUCTIONS_PER_ROUND) - opened;
        long expires = opened + 1 + random.nextLong(Math.max(1, 2 * meanMillis));
        int bytes = 6 * Long.BYTES + item.length() + description.length();
        return "{\"id\":" + (FIRST_ID + newestAuction(event)) + ",\"itemName\":\"" + item + "\",\"description\":\""
                + description + "\",\"initialBid\":" + initialBid + ",\"reserve\":" + (initialBid + price(random))
                + ",\"dateTime\":" + opened + ",\"expires\":" + expires + ",\"seller\":" + somebody(event, 0, random)
                + ",\"category\":" + (FIRST_CATEGORY + random.nextInt(CATEGORIES))
                + extra(AUCTION_BYTES - bytes, random);
    }

    /** Half of the bids are for the hot auction, and half come through the hot channels. */
    private String bid(long event, SplittableRandom random) {
        long newest = newestAuction(event);
        long auction = FIRST_ID + (random.nextBoolean() ? hot(newest) : recent(newest, OPEN_AUCTIONS + 1, random));
        long price = price(random) / PRICE_STEP * PRICE_STEP + event % PRICE_STEP + 1;
        int channel = random.nextBoolean() ? CHANNELS + random.nextInt(HOT_CHANNELS.size()) : random.nextInt(CHANNELS);
        return "{\"auction\":" + auction + ",\"bidder\":" + somebody(event, 1, random) + ",\"price\":" + price
                + ",\"channel\":\"" + (channel < CHANNELS ? "channel-" + channel : HOT_CHANNELS.get(channel - CHANNELS))
                + "\",\"url\":\"" + url(channel) + "\",\"dateTime\":" + millisAt.applyAsLong(event)
                + extra(BID_BYTES - 4 * Long.BYTES, random);
    }

    /** Nine in ten of the channels that are not hot give their id. */
    private String url(int channel) {
        SplittableRandom random = random(-1L - channel);
        String page = "https://www.example.com/" + words(5, '_', random) + "/" + words(5, '_', random) + "/"
                + words(5, '_', random) + "/item.htm?query=1";
        return channel < CHANNELS && random.nextInt(10) > 0
                ? page + "&channel_id=" + random.nextInt(Integer.MAX_VALUE)
                : page;
    }

    /** Three times in four it is the hot person of a role. */
    private static long somebody(long event, int role, SplittableRandom random) {
        long newest = newestPerson(event);
        return FIRST_ID + (random.nextInt(4) > 0 ? hot(newest) + role : recent(newest, ACTIVE_PEOPLE, random));
    }

    private static long newestPerson(long event) {
        return event / ROUND;
    }

    private static long newestAuction(long event) {
        return event / ROUND * AUCTIONS_PER_ROUND + Math.min(event % ROUND, AUCTIONS_PER_ROUND) - 1;
    }

    private static long hot(long newest) {
        return newest - newest % HOT_SPAN;
    }

    private static long recent(long newest, int count, SplittableRandom random) {
        return random.nextLong(Math.max(0, newest + 1 - count), newest + 1 + IDS_AHEAD);
    }

    /** In cents. Its logarithm is uniform, from one dollar to a million. */
    private static long price(SplittableRandom random) {
        return Math.round(StrictMath.pow(10, random.nextDouble(2, 8)));
    }

    /** The last field and the closing brace. Its letters number within a fifth of the mean. */
    private static String extra(int meanLength, SplittableRandom random) {
        int spread = meanLength / 5;
        return ",\"extra\":\"" + String.valueOf(letters(meanLength + random.nextInt(-spread, spread + 1), random))
                + "\"}";
    }

    private static String words(int lengthBound, char gap, SplittableRandom random) {
        char[] text = letters(random.nextInt(3, lengthBound), random);
        for (int at = 1; at < text.length - 1; at++) {
            if (random.nextInt(13) == 0) {
                text[at] = gap;
            }
        }
        return String.valueOf(text);
    }

    private static char[] letters(int length, SplittableRandom random) {
        char[] text = new char[length];
        for (int at = 0; at < length; at++) {
            text[at] = (char) ('a' + random.nextInt(26));
        }
        return text;
    }

    private static String digits(SplittableRandom random) {
        return Integer.toString(random.nextInt(10_000, 20_000)).substring(1);
    }

    private static String oneOf(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private SplittableRandom random(long subject) {
        return new SplittableRandom(Checksum.scramble(Checksum.scramble(seed) + subject));
    }
}
