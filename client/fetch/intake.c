#include "client/fetch/intake.h"

#include <sodium.h>

#include "client/fetch/inventory.h"

enum {
    WINDOW_BYTES = 192 << 10, // Wanted and not yet here.
    REFILL_BYTES = 32 << 10,  // It wants more only when there is this much room, to send seldom.
    TRANSFERS_MAX = 3 * DOWNLOAD_RANGES_PER_WANT_MAX, // Each holds a file open.
};

// A file, or the manifest, on its way.
typedef struct {
    Content content;
    Need *need; // These two are NULL for the manifest.
    CachePart *part;
    uint32_t wanted, arrived; // From its start.
    bool is_resumed;
} Transfer;

struct Intake {
    FetchOptions options;
    Unpacker unpacker;
    uint32_t serial, restarts;
    bool must_ask, has_offer;

    Content manifest;
    uint8_t *manifest_bytes; // While they arrive.
    Inventory *inventory;    // Afterwards.
    bool is_pulling;         // The inventory has been taken and counted.
    uint32_t next_need;

    Transfer transfers[TRANSFERS_MAX]; // A ring, in the order in which their bytes will come.
    uint32_t first_transfer, transfer_count;
    uint32_t bytes_on_the_way;

    FetchProgress progress;
    Folder *folder;
    Status status;
    Error error;
};

static Transfer *transfer_at(Intake *intake, uint32_t index) {
    return &intake->transfers[(intake->first_transfer + index) % TRANSFERS_MAX];
}

static void drop_transfers(Intake *intake) {
    for (uint32_t i = 0; i < intake->transfer_count; i++) {
        Transfer *transfer = transfer_at(intake, i);
        intake->progress.bytes_done -= transfer->need ? transfer->arrived : 0;
        cache_part_close(transfer->part);
    }
    intake->transfer_count = intake->bytes_on_the_way = intake->next_need = 0;
    free(intake->manifest_bytes);
    intake->manifest_bytes = NULL;
}

static void ask(Intake *intake) {
    drop_transfers(intake);
    intake->serial++;
    intake->must_ask = true;
    intake->has_offer = false;
}

static bool is_working(const Intake *intake) {
    return intake->progress.state == FETCH_WORKING;
}

static void note(Intake *intake, Status status) {
    if (status != STATUS_OK) {
        drop_transfers(intake);
        intake->status = status;
        intake->progress.state = FETCH_FAILED;
    }
}

static Status server_is_wrong(Intake *intake, const char *deed) {
    return error_set(&intake->error, STATUS_INVALID,
                     "the download failed, as the server %s; tell whoever runs it", deed);
}

static Status start_over(Intake *intake) {
    if (++intake->restarts > INTAKE_RESTARTS_MAX) {
        return server_is_wrong(intake, "keeps changing its files");
    }
    ask(intake);
    return STATUS_OK;
}

Status intake_create(const FetchOptions *options, Intake **out, Error *error) {
    REQUIRE(options && options->game && out && error);
    *out = NULL;
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start libsodium");
    }
    Intake *intake = calloc(1, sizeof *intake);
    if (!intake) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a download");
    }
    intake->options = *options;
    intake->serial = randombytes_random(); // An earlier intake's offer may still be on its way.
    ask(intake);
    *out = intake;
    return STATUS_OK;
}

void intake_destroy(Intake *intake) {
    if (!intake) {
        return;
    }
    drop_transfers(intake);
    folder_close(intake->folder);
    inventory_destroy(intake->inventory);
    reader_free_unpacker(&intake->unpacker);
    free(intake);
}

void intake_resume(Intake *intake) {
    if (is_working(intake)) {
        ask(intake);
    }
}

static Status take_offer(Intake *intake, const Content *manifest) {
    intake->has_offer = true;
    if (intake->inventory && content_hash_compare(manifest, &intake->manifest) == 0) {
        return STATUS_OK;
    }
    inventory_destroy(intake->inventory);
    intake->inventory = NULL;
    intake->is_pulling = false;
    intake->progress.bytes_done = intake->progress.bytes_total = 0;
    intake->manifest = *manifest;
    intake->manifest_bytes = malloc(manifest->size);
    *transfer_at(intake, intake->transfer_count++) = (Transfer){.content = *manifest};
    return intake->manifest_bytes
               ? STATUS_OK
               : error_set(&intake->error, STATUS_NO_MEMORY, "no memory for a download");
}

static Status finish_manifest(Intake *intake) {
    ContentHash hash;
    const uint32_t size = intake->manifest.size;
    crypto_generichash(hash.bytes, CONTENT_HASH_BYTES, intake->manifest_bytes, size, NULL, 0);
    const Status status = content_hash_compare(&hash, &intake->manifest) != 0
                              ? server_is_wrong(intake, "sent a spoilt list of files")
                              : inventory_create(&intake->options, intake->manifest_bytes, size,
                                                 &intake->inventory, &intake->error);
    drop_transfers(intake);
    return status;
}

// Closes the part.
static Status finish_file(Intake *intake, Transfer transfer) {
    const Status status = cache_part_finish(transfer.part, &intake->error);
    cache_part_close(transfer.part);
    transfer.need->is_cached = status == STATUS_OK;
    if (status != STATUS_INVALID) {
        return status;
    }
    intake->progress.bytes_done -= transfer.arrived;
    if (transfer.is_resumed) { // The fault may be in what was on the disk, which has now gone.
        return start_over(intake);
    }
    return error_prefix(&intake->error, status,
                        "the server sent a spoilt %s: ", transfer.need->path);
}

static Status take_chunk(Intake *intake, const uint8_t *bytes, uint32_t size) {
    Transfer *transfer = transfer_at(intake, 0);
    if (intake->transfer_count == 0 || size > transfer->wanted - transfer->arrived) {
        return server_is_wrong(intake, "sent bytes that were not asked for");
    }
    intake->bytes_on_the_way -= size;
    transfer->arrived += size;
    const bool is_whole = transfer->arrived == transfer->content.size;
    if (!transfer->need) {
        memcpy(intake->manifest_bytes + transfer->arrived - size, bytes, size);
        return is_whole ? finish_manifest(intake) : STATUS_OK;
    }
    intake->progress.bytes_done += size;
    intake->progress.bytes_received += size;
    const Status status = cache_part_append(transfer->part, bytes, size, &intake->error);
    if (status != STATUS_OK || !is_whole) {
        return status;
    }
    intake->first_transfer = (intake->first_transfer + 1) % TRANSFERS_MAX;
    intake->transfer_count--;
    return finish_file(intake, *transfer);
}

void intake_handle(Intake *intake, const void *bytes, size_t size) {
    DownloadMessage message;
    if (!is_working(intake)) {
        return;
    }
    if (!download_decode(&intake->unpacker, bytes, size, &message)) {
        note(intake, server_is_wrong(intake, "sent a malformed message"));
    } else if (!intake->has_offer) { // Whatever comes before it answers an earlier ask.
        if (message.kind == DOWNLOAD_OFFER && message.serial == intake->serial) {
            note(intake, take_offer(intake, &message.manifest));
        }
    } else if (message.kind == DOWNLOAD_CHUNK) {
        note(intake, take_chunk(intake, message.chunk, message.chunk_size));
    } else if (message.kind == DOWNLOAD_GONE) {
        note(intake, start_over(intake));
    }
}

static Status begin_file(Intake *intake, Need *need) {
    Transfer transfer = {.content = need->content, .need = need};
    const Status status = cache_part_open(inventory_cache(intake->inventory), &need->content,
                                          &transfer.part, &intake->error);
    if (status != STATUS_OK) {
        return status;
    }
    transfer.wanted = transfer.arrived = cache_part_size(transfer.part);
    transfer.is_resumed = transfer.arrived > 0;
    intake->progress.bytes_done += transfer.arrived;
    if (transfer.arrived == need->content.size) {
        return finish_file(intake, transfer);
    }
    *transfer_at(intake, intake->transfer_count++) = transfer;
    return STATUS_OK;
}

// Takes one step, or is false.
static bool pull(Intake *intake) {
    uint32_t count;
    Need *needs = inventory_needs(intake->inventory, &count);
    if (!intake->is_pulling) {
        intake->is_pulling = true;
        for (uint32_t i = 0; i < count; i++) {
            intake->progress.bytes_total += needs[i].is_cached ? 0 : needs[i].content.size;
        }
    } else if (intake->next_need < count && intake->transfer_count < TRANSFERS_MAX) {
        Need *need = &needs[intake->next_need++];
        note(intake, need->is_cached ? STATUS_OK : begin_file(intake, need));
    } else if (intake->transfer_count == 0) {
        intake->progress.state = FETCH_DONE;
        memcpy(&intake->progress.stamp, intake->manifest.hash.bytes, sizeof intake->progress.stamp);
        note(intake, inventory_gather(intake->inventory, &intake->folder, &intake->error));
    } else {
        return false;
    }
    return true;
}

bool intake_work(Intake *intake) {
    if (!is_working(intake) || !intake->has_offer || !intake->inventory) {
        return false;
    }
    if (inventory_is_taken(intake->inventory)) {
        return pull(intake);
    }
    note(intake, inventory_step(intake->inventory, &intake->error));
    return true;
}

// Each want but a file's last is of REFILL_BYTES or more, which keeps the ranges on the way within
// DOWNLOAD_WAITING_RANGES_MAX.
static void choose_ranges(Intake *intake, DownloadMessage *want) {
    for (uint32_t i = 0; i < intake->transfer_count; i++) {
        Transfer *transfer = transfer_at(intake, i);
        const uint32_t room = WINDOW_BYTES - intake->bytes_on_the_way;
        if (room < REFILL_BYTES || want->range_count == DOWNLOAD_RANGES_PER_WANT_MAX) {
            return;
        }
        const uint32_t left = transfer->content.size - transfer->wanted;
        const uint32_t size = left < room ? left : room;
        if (size > 0) {
            want->ranges[want->range_count++] =
                (DownloadRange){transfer->content.hash, transfer->wanted, size};
            transfer->wanted += size;
            intake->bytes_on_the_way += size;
        }
    }
}

size_t intake_next_message(Intake *intake, uint8_t out[MESSAGE_BYTES_MAX]) {
    if (!is_working(intake)) {
        return 0;
    }
    if (intake->must_ask) {
        intake->must_ask = false;
        return download_encode(&(DownloadMessage){.kind = DOWNLOAD_ASK, .serial = intake->serial},
                               out);
    }
    DownloadMessage want = {.kind = DOWNLOAD_WANT};
    choose_ranges(intake, &want);
    return want.range_count ? download_encode(&want, out) : 0;
}

FetchProgress intake_progress(const Intake *intake) {
    return intake->progress;
}

Status intake_result(const Intake *intake, const Folder **out, Error *error) {
    REQUIRE(!is_working(intake));
    *out = intake->folder;
    if (intake->status != STATUS_OK) {
        *error = intake->error;
    }
    return intake->status;
}
