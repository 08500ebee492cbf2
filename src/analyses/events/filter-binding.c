/* Ties a parsed filter's comparisons to the fields of the events that they can hold for. */
#include "analyses/events/filter-tree.h"
#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MOST_LISTED_FIELDS 12

typedef struct {
    const TsStore *store;
    const char *text;
    TsFilterSpot *spot;
    GError **error;
} Binder;

static gboolean names_class(const char *pattern, const TsClass *klass)
{
    g_autofree char *with_system = g_strdelimit(g_strconcat(klass->system, "/", klass->name, NULL), ":", '/');
    g_autofree char *path = g_strdelimit(g_strdup(pattern), ":", '/');
    return ts_glob_matches(pattern, ts_class_short_name(klass)) || g_str_equal(pattern, klass->system) ||
           ts_glob_matches(path, with_system + !klass->system[0]);
}

gboolean ts_filter_mark_classes(const TsStore *store, const char *pattern, gboolean *classes)
{
    gboolean any = FALSE;
    for (guint i = 0; i < store->n_classes; i++)
        if (store->classes[i].count > 0 && names_class(pattern, &store->classes[i]))
            any = classes[i] = TRUE;
    return any;
}

gboolean ts_test_may_hold(const TsTest *test, guint class_id)
{
    if (test->kind == TS_TEST_CLASS)
        return test->classes[class_id];
    if (test->kind != TS_TEST_ANY_OF && test->kind != TS_TEST_ALL_OF)
        return TRUE;
    TS_FOR_EACH_POINTER (const TsTest, part, test->parts)
        if (ts_test_may_hold(part, class_id) == (test->kind == TS_TEST_ANY_OF))
            return test->kind == TS_TEST_ANY_OF;
    return test->kind == TS_TEST_ALL_OF;
}

static gboolean suits(const TsTest *test, TsFieldType type)
{
    if (type == TS_FIELD_TEXT)
        return test->kind <= TS_TEST_UNEQUAL || test->kind >= TS_TEST_GLOB;
    if (test->kind == TS_TEST_BITS)
        return type <= TS_FIELD_UNSIGNED && test->is_integer;
    return type != TS_FIELD_ARRAY && test->kind < TS_TEST_GLOB && !isnan(test->real);
}

/* The fields of the classes, with commas; NULL if they are too many to be of help. */
static char *list_fields(const TsStore *store, const gboolean *classes)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(MOST_LISTED_FIELDS, NULL, TRUE);
    for (guint i = 0; i < store->n_classes; i++)
        for (guint k = 0; classes[i] && k < store->classes[i].n_fields && names->len <= MOST_LISTED_FIELDS;
             k++) {
            const TsField *field = &store->classes[i].fields[k];
            if (ts_filter_can_test(field) &&
                !g_ptr_array_find_with_equal_func(names, field->name, g_str_equal, NULL))
                g_ptr_array_add(names, (gpointer)field->name);
        }
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    return names->len > 0 && names->len <= MOST_LISTED_FIELDS ? ts_text_printable(list) : NULL;
}

static gboolean fail_for_field(const Binder *binder, const TsTest *test, const char *name,
                               const gboolean *classes)
{
    *binder->spot = (TsFilterSpot){test->spot.offset, strlen(name)};
    g_autofree gboolean *named = g_new0(gboolean, binder->store->n_classes + 1);
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    if (parts[1] && ts_filter_mark_classes(binder->store, parts[0], named))
        return ts_fail(binder->error, TS_ERROR_USAGE, _("Write an event and its field as in: %s && %.*s"),
                       parts[0], (int)(test->spot.length - strlen(parts[0]) - 1),
                       binder->text + test->spot.offset + strlen(parts[0]) + 1);
    g_autofree char *fields = list_fields(binder->store, classes);
    if (fields)
        return ts_fail(binder->error, TS_ERROR_USAGE, _("None of these events has a field “%s”. They have %s"),
                       name, fields);
    return ts_fail(binder->error, TS_ERROR_USAGE, _("None of these events has a field “%s”"), name);
}

static gboolean bind_operand(const Binder *binder, TsTest *test, const gboolean *classes)
{
    static const char *const spellings[] = {
        [TS_OPERAND_CPU] = "CPU|cpu|common_cpu",
        [TS_OPERAND_TID] = "PID|TID|common_pid|tid",
        [TS_OPERAND_TASK_NAME] = "COMM|comm|common_comm",
    };
    const char *start = binder->text + test->spot.offset;
    g_autofree char *name = g_strndup(start, strspn(start, TS_FILTER_WORD));
    gboolean exists = FALSE;
    gboolean is_usable = FALSE;
    test->fields = g_new0(const TsField *, binder->store->n_classes + 1);
    for (guint i = 0; i < binder->store->n_classes; i++) {
        const TsField *field = classes[i] ? ts_class_find_field(&binder->store->classes[i], name) : NULL;
        exists |= field != NULL;
        test->fields[i] = field && suits(test, field->type) ? field : NULL;
        is_usable |= test->fields[i] != NULL;
    }
    for (TsOperand operand = TS_OPERAND_CPU; !exists && operand < G_N_ELEMENTS(spellings); operand++)
        if (ts_spellings_contain(spellings[operand], name)) {
            test->operand = operand;
            exists = TRUE;
            is_usable = suits(test, operand == TS_OPERAND_TASK_NAME ? TS_FIELD_TEXT : TS_FIELD_SIGNED);
        }
    if (!exists)
        return fail_for_field(binder, test, name, classes);
    if (is_usable)
        return TRUE;
    *binder->spot = test->spot;
    return ts_fail(binder->error, TS_ERROR_USAGE,
                   _("The type of “%s” in this trace does not suit this comparison"), name);
}

/* A comparison is about the events that are named beside it, before or after. */
static gboolean bind_test(const Binder *binder, TsTest *test, const gboolean *classes)
{
    if (test->kind > TS_TEST_SEARCH)
        return bind_operand(binder, test, classes);
    if (!test->parts)
        return TRUE;
    g_autofree gboolean *left = g_new0(gboolean, binder->store->n_classes + 1);
    gboolean had_any = FALSE;
    gboolean has_any = FALSE;
    for (guint i = 0; i < binder->store->n_classes; i++) {
        left[i] = classes[i] && ts_test_may_hold(test, i);
        had_any |= classes[i];
        has_any |= left[i];
    }
    if (had_any && !has_any) {
        *binder->spot = test->spot;
        return ts_fail(binder->error, TS_ERROR_USAGE,
                       _("No event has two names. For either of them, write || in place of &&"));
    }
    TS_FOR_EACH_POINTER (TsTest, part, test->parts)
        if (!bind_test(binder, part, left))
            return FALSE;
    return TRUE;
}

gboolean ts_test_bind(TsTest *root, const TsStore *store, const char *text, TsFilterSpot *spot, GError **error)
{
    g_autofree gboolean *classes = g_new0(gboolean, store->n_classes + 1);
    for (guint i = 0; i < store->n_classes; i++)
        classes[i] = store->classes[i].count > 0;
    return bind_test(&(Binder){store, text, spot, error}, root, classes);
}
