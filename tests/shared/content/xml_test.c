// The readers beneath maps, sheets and emitters: XML, property lists, packed data and numerals.
#include "shared/content/xml.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "shared/base/random.h"
#include "shared/content/numeral.h"
#include "shared/content/packed.h"
#include "shared/content/plist.h"
#include "shared/content/xml_guard.h"
#include "tests/support/testing.h"

static const char LIST[] = "<plist><dict><key>a</key><array><integer>-3</integer><real>1.5</real>"
                           "<true/></array><key>\xC3\xA9</key><data>AQID</data></dict></plist>";
// The same, as Python's plistlib writes it in binary.
static const char BINARY_LIST[] =
    "YnBsaXN0MDDSAQIDB1FhYQDpowQFBhP//////////SM/"
    "+AAAAAAAAAlDAQIDCA0PEhYfKCkAAAAAAAABAQAAAAAAAAAIAAAAAAAAAAAAAAAAAAAALQ==";

static void check_accent(const void *bytes, size_t size) {
    XmlDocument *document = NULL;
    Error error;
    assert_ok(xml_parse(bytes, size, "a.xml", &document, &error), &error);
    const XmlElement *child = xml_child(xml_root(document), "b");
    assert_that(child);
    assert_string_equal(xml_attribute(child, "n"), "\xC3\xA9");
    assert_string_equal(child->text, "1\n<2");
    assert_int_equal(child->line, 2);
    assert_int_equal(xml_next(child, "b")->line, 3);
    assert_string_equal(xml_root(document)->text, "");
    xml_destroy(document);
    char root[XML_ROOT_BYTES];
    assert_true(xml_root_name(bytes, size, root));
    assert_string_equal(root, "a");
}

static void every_encoding_reads_alike(void **state) {
    (void)state;
    static const char LATIN[] = "<?xml version='1.0' encoding='windows-1252'?><a>\r\n"
                                "<b n='\xE9'>1\r\n&lt;2</b><c/><b/></a>";
    static const char MARKED[] = "\xEF\xBB\xBF<?xml version='1.0' encoding='UTF-16'?><a>\n"
                                 "<b n='\xC3\xA9'>1\n&lt;2</b><b/></a>";
    static const char INDENTED[] = "\n <?xml version='1.0'?><a><b n='&#233;'>1\n&lt;2</b><b/></a>";
    check_accent(LATIN, strlen(LATIN));
    check_accent(MARKED, strlen(MARKED));
    check_accent(INDENTED, strlen(INDENTED));
    for (size_t low = 0; low < 2; low++) {
        uint8_t wide[2 * sizeof LATIN] = {0};
        wide[low] = 0xFF;
        wide[1 - low] = 0xFE;
        for (size_t i = 0; LATIN[i]; i++) {
            wide[2 + 2 * i + low] = (uint8_t)LATIN[i];
        }
        check_accent(wide, sizeof wide);
        check_accent(wide + 2, sizeof wide - 2);
    }
}

static void check_refused(const char *text, const char *message) {
    json_t *value = NULL;
    Error error;
    assert_int_not_equal(plist_parse(text, strlen(text), "a", &value, &error), STATUS_OK);
    assert_null(value);
    assert_contains(error.message, message);
}

static void faults_and_limits_give_the_place(void **state) {
    (void)state;
    check_refused("<dict>\n<key>", "a:2: the file ends inside <key>");
    check_refused("<dict>\n\n</array>", "a:3: damaged XML at column 3");
    check_refused("<dict>\n<key>k</key></dict>", "a:2: <key>k stands alone");
    check_refused("<array><real>x</real></array>", "a:1: <real>x is not a number");
    check_refused("<!DOCTYPE a [<!ENTITY e SYSTEM 'b.txt'>]><a>&e;</a>", "the file \"b.txt\"");
    check_refused("bplist00", "cut short");
    char text[4096];
    int length = snprintf(text, sizeof text, "<!DOCTYPE a [<!ENTITY e0 'spark'>");
    for (int i = 1; i < 30; i++) {
        length += snprintf(text + length, 64, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
    }
    snprintf(text + length, 64, "]><a>&e29;</a>");
    check_refused(text, "entities expand too far");
    for (size_t i = 0; i <= XML_DEPTH_MAX; i++) {
        snprintf(text + 3 * i, 4, "<a>");
    }
    check_refused(text, "nested more than 128");
}

static void a_doctype_may_declare_only_so_much(void **state) {
    (void)state;
    char text[4096];
    char *end = stpcpy(text, "<!DOCTYPE a [");
    for (int i = 0; i < XML_DECLARED_ATTRIBUTES_MAX; i++) {
        end += snprintf(end, 64, "<!ATTLIST a b%d CDATA 'c'>", i);
    }
    for (int i = 0; i < XML_NESTING_ENTITIES_MAX; i++) {
        end += snprintf(end, 64, "<!ENTITY e%d '&e%d;'>", i + 1, i);
    }
    snprintf(end, 64, "<!ENTITY e0 'deep'>]><a>&e64;</a>");
    check_refused(text, "<a>deep is no value");
    snprintf(end, 64, "<!ATTLIST a c CDATA #IMPLIED>]><a/>");
    check_refused(text, "a:1: its DOCTYPE declares more than 32 attributes");
    snprintf(end, 64, "<!ENTITY f '&#38;e0;'>]><a/>");
    check_refused(text, "a:1: its DOCTYPE declares more than 64 entities");
}

static void a_small_binary_list_cannot_stand_for_a_large_one(void **state) {
    (void)state;
    // Four lists, each of which holds the next ten times.
    static const char MULTIPLYING[] =
        "YnBsaXN0MDCqAQEBAQEBAQEBAaoCAgICAgICAgICqgMDAwMDAwMDAwOqBAQEBAQEBAQEBNAIEx4pNAAA"
        "AAAAAAEBAAAAAAAAAAUAAAAAAAAAAAAAAAAAAAA1";
    Blob *binary = NULL;
    json_t *value = NULL;
    Error error;
    assert_ok(packed_from_base64(MULTIPLYING, strlen(MULTIPLYING), &binary, &error), &error);
    assert_int_equal(plist_parse(binary->bytes, binary->size, "a", &value, &error), STATUS_FULL);
    assert_contains(error.message, "4 values for each of its bytes");
    blob_release(binary);
}

static Blob *binary_list(void) {
    Blob *binary = NULL;
    Error error;
    assert_ok(packed_from_base64(BINARY_LIST, strlen(BINARY_LIST), &binary, &error), &error);
    return binary;
}

static void both_forms_of_a_list_give_the_same_values(void **state) {
    (void)state;
    Blob *binary = binary_list();
    json_t *expected = json_pack("{s[ifb]ss}", "a", -3, 1.5, true, "\xC3\xA9", "AQID");
    json_t *first = NULL, *second = NULL;
    Error error;
    assert_ok(plist_parse(LIST, strlen(LIST), "a", &first, &error), &error);
    assert_ok(plist_parse(binary->bytes, binary->size, "a", &second, &error), &error);
    assert_true(json_equal(first, expected) && json_equal(second, expected));
    json_decref(first);
    json_decref(second);
    json_decref(expected);
    binary->bytes[11] = 0; // The top dictionary's first value is now itself.
    assert_int_equal(plist_parse(binary->bytes, binary->size, "a", &first, &error), STATUS_FULL);
    blob_release(binary);
}

static void damaged_lists_are_read_or_refused_by_name(void **state) {
    (void)state;
    Random random = {5};
    for (int trial = 0; trial < 4000; trial++) {
        Blob *file = trial % 2 ? binary_list() : blob_create(LIST, strlen(LIST));
        file->bytes[random_below(&random, file->size)] = (uint8_t)random_next(&random);
        json_t *value = NULL;
        Error error;
        if (plist_parse(file->bytes, file->size, "list", &value, &error) != STATUS_OK) {
            assert_memory_equal(error.message, "list:", 5);
            assert_null(strstr(error.message, "no memory"));
        }
        json_decref(value);
        blob_release(file);
    }
}

static void packed_data_opens_up_to_its_limit(void **state) {
    (void)state;
    uint8_t plain[20000], packed[2][20000];
    for (size_t i = 0; i < sizeof plain; i++) {
        plain[i] = (uint8_t)(i * i >> 5);
    }
    uLongf sizes[2] = {sizeof plain,
                       ZSTD_compress(packed[1], sizeof plain, plain, sizeof plain, 1)};
    assert_int_equal(compress(packed[0], &sizes[0], plain, sizeof plain), Z_OK);
    Blob *out = NULL;
    Error error;
    for (size_t i = 0; i < 2; i++) {
        const Packing packing = packed_detect(packed[i], sizes[i]);
        assert_int_equal(packing, i ? PACKING_ZSTD : PACKING_ZLIB);
        assert_ok(packed_expand(packing, packed[i], sizes[i], sizeof plain, &out, &error), &error);
        assert_int_equal(out->size, sizeof plain);
        assert_memory_equal(out->bytes, plain, sizeof plain);
        blob_release(out);
        assert_int_equal(
            packed_expand(packing, packed[i], sizes[i], sizeof plain - 1, &out, &error),
            STATUS_FULL);
        assert_int_equal(
            packed_expand(packing, packed[i], sizes[i] - 5, sizeof plain, &out, &error),
            STATUS_INVALID);
    }
    for (size_t size = 0; size < 8; size++) {
        Blob *text = packed_to_base64(plain + 99, size);
        assert_ok(packed_from_base64((const char *)text->bytes, text->size, &out, &error), &error);
        assert_int_equal(out->size, size);
        assert_memory_equal(out->bytes, plain + 99, size);
        blob_release(text);
        blob_release(out);
    }
    assert_int_equal(packed_from_base64("AQ\n*D", 5, &out, &error), STATUS_INVALID);
    assert_contains(error.message, "character 4");
}

static void numerals_are_read_as_tools_write_them(void **state) {
    (void)state;
    const char *const good[] = {"1.5", " +1.5\n", "1,5", "15E-1"};
    const char *const bad[] = {NULL, "", "1.5px", "1 5", "nan", "1e999", "0x10", "1,000.5", "-"};
    double number = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(numeral_parse(good[i], &number) && number == 1.5);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(numeral_parse(bad[i], &number));
    }
    int64_t whole = 0;
    assert_true(numeral_parse_whole("3.0", 0, 3, &whole) && whole == 3);
    assert_false(numeral_parse_whole("4", 0, 3, &whole) ||
                 numeral_parse_whole("2.5", 0, 3, &whole));
    bool flag = false;
    assert_true(numeral_parse_flag("YES", &flag) && flag);
    assert_true(numeral_parse_flag("0", &flag) && !flag);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_reads_alike),
        cmocka_unit_test(faults_and_limits_give_the_place),
        cmocka_unit_test(a_doctype_may_declare_only_so_much),
        cmocka_unit_test(a_small_binary_list_cannot_stand_for_a_large_one),
        cmocka_unit_test(both_forms_of_a_list_give_the_same_values),
        cmocka_unit_test(damaged_lists_are_read_or_refused_by_name),
        cmocka_unit_test(packed_data_opens_up_to_its_limit),
        cmocka_unit_test(numerals_are_read_as_tools_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
