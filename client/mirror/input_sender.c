#include "client/mirror/input_sender.h"

#include <math.h>
#include <string.h>

// A caller that wakes exactly on time must not find itself early by a rounding error.
static const double ROUNDING_SECONDS = 1e-6;

// A seat is announced as snapshots go out. Messages sent in step with that would each cross a
// snapshot, and the server would repeat everything for want of an acknowledgement.
static const double HEAD_START_TICKS = 2.0 / 3;

// A rest is announced this many times at the full rate, as any one message may be lost.
enum { REST_NOTICES = 4 };

InputSender input_sender_make(uint32_t tick_rate, uint32_t send_rate, double now) {
    return (InputSender){.message.first = 1,
                         .pace.tick_rate = tick_rate,
                         .tick_rate = tick_rate,
                         .send_rate = send_rate,
                         .start = now - HEAD_START_TICKS / tick_rate,
                         .now = now};
}

void input_sender_set_view(InputSender *sender, double drawn_tick, bool is_quiet) {
    sender->message.is_paced = true;
    sender->message.drawn_tick = (uint32_t)fmin(fmax(drawn_tick + 0.5, 0), UINT32_MAX);
    sender->is_quiet = is_quiet;
}

static void forget_oldest(InputMessage *message, uint32_t count) {
    message->first += count;
    message->count -= count;
    memmove(message->frames, message->frames + count, message->count * sizeof *message->frames);
}

static void make_frame(InputSender *sender) {
    InputMessage *message = &sender->message;
    if (message->count == INPUT_FRAMES_MAX) {
        forget_oldest(message, 1);
    }
    const InputFrame at_rest = input_at_rest(&sender->latch.given);
    const InputFrame frame = input_latch_take(&sender->latch);
    message->frames[message->count++] = frame;
    pace_add_frame(&sender->pace, &frame);
    if (!input_same(&frame, &at_rest)) {
        sender->resting_sends = 0;
    }
}

// Whether a message that is due is worth sending.
static bool has_news(InputSender *sender) {
    InputMessage *message = &sender->message;
    if (!sender->is_quiet || message->setting != sender->pace.setting) {
        sender->resting_sends = 0;
    }
    message->setting = sender->pace.setting;
    const uint32_t sends = sender->resting_sends++;
    message->is_resting = sends > REST_NOTICES;
    return sends <= 2 * REST_NOTICES ||
           sends % (sender->send_rate / INPUT_SENDER_RESTING_RATE + 1) == 0;
}

// Sends keep time with the frames, so that each frame waits as long as the one before it did.
static double steered_start(const InputSender *sender) {
    return sender->start - sender->pace.shift / sender->tick_rate;
}

bool input_sender_advance(InputSender *sender, double now) {
    Pace *pace = &sender->pace;
    // A caller that wakes at input_sender_next_send must find it due, so steering comes last.
    const double elapsed = now - steered_start(sender) + ROUNDING_SECONDS;
    const uint64_t tick = (uint64_t)(elapsed * sender->tick_rate);
    // The server has played through the pause, so frames for it would only be a backlog.
    if (tick > sender->next_tick + sender->tick_rate * INPUT_SENDER_PAUSE_MS / 1000) {
        sender->next_tick = tick;
    }
    for (; sender->next_tick <= tick; sender->next_tick++) {
        make_frame(sender);
    }
    InputLatch latch = sender->latch;
    pace->upcoming = input_latch_take(&latch);
    pace->fraction = fmax(0, elapsed * sender->tick_rate - (double)(sender->next_tick - 1));
    pace_advance(pace, now - sender->now);
    sender->now = now;

    const uint64_t send = (uint64_t)(elapsed * sender->send_rate);
    if (send < sender->next_send) {
        return false;
    }
    sender->next_send = send + 1;
    return has_news(sender);
}

double input_sender_next_send(const InputSender *sender) {
    return steered_start(sender) + (double)sender->next_send / sender->send_rate;
}

void input_sender_confirm(InputSender *sender, uint32_t tick, uint32_t remainder) {
    if (tick <= sender->confirmed_tick) {
        return;
    }
    sender->confirmed_tick = tick;
    // While nothing gets through, the remainder stands still and our numbers come round to it.
    if (remainder == sender->confirmed) {
        return;
    }
    sender->confirmed = remainder;
    InputMessage *message = &sender->message;
    const uint32_t used = (remainder - (message->first - 1)) % SNAPSHOT_INPUT_MODULUS;
    if (used <= message->count) {
        forget_oldest(message, used);
        sender->frames_in_flight = message->count;
    }
}
