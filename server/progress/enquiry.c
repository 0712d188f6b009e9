#include "server/progress/enquiry.h"

#include "shared/base/utf8.h"

static Enquiry *create(void) {
    Enquiry *enquiry = calloc(1, sizeof *enquiry);
    if (enquiry) {
        atomic_init(&enquiry->owners, 2);
    }
    return enquiry;
}

bool enquiry_is_answered(const Enquiry *enquiry) {
    return enquiry && atomic_load(&enquiry->owners) == 1;
}

void enquiry_release(Enquiry *enquiry) {
    if (enquiry && atomic_fetch_sub(&enquiry->owners, 1) == 1) {
        blob_release(enquiry->saved);
        free(enquiry);
    }
}

static void on_progress(void *context, const StoreProgress *progress) {
    Enquiry *enquiry = context;
    if (progress && progress->size > 0) {
        enquiry->saved = blob_create(progress->bytes, progress->size);
    }
    enquiry->failed = !progress || (progress->size > 0 && !enquiry->saved);
    enquiry_release(enquiry);
}

static void on_scores(void *context, const StoreScore *scores, size_t count) {
    Enquiry *enquiry = context;
    enquiry->failed = !scores;
    for (size_t index = 0; scores && index < count && index < PASSBOOK_ROWS; index++) {
        ScoreRow *row = &enquiry->table.rows[enquiry->table.count++];
        utf8_copy(row->name, sizeof row->name, scores[index].name ? scores[index].name : "");
        row->value = scores[index].value;
        memcpy(enquiry->keys[index], scores[index].key, STORE_KEY_BYTES);
    }
    enquiry_release(enquiry);
}

Enquiry *enquiry_ask_progress(Store *store, const char *game, const uint8_t key[STORE_KEY_BYTES]) {
    Enquiry *enquiry = create();
    if (enquiry && !store_get_progress(store, game, key, on_progress, enquiry)) {
        free(enquiry);
        return NULL;
    }
    return enquiry;
}

Enquiry *enquiry_ask_scores(Store *store, const char *game, const char *table) {
    Enquiry *enquiry = create();
    if (enquiry && !store_get_scores(store, game, table, PASSBOOK_ROWS, on_scores, enquiry)) {
        free(enquiry);
        return NULL;
    }
    return enquiry;
}
