#include "client/mirror/input_sender.h"

#include <string.h>

// A caller that wakes exactly on time must not find itself early by a rounding error.
static const double ROUNDING_SECONDS = 1e-6;

InputSender input_sender_make(uint32_t tick_rate, uint32_t send_rate, double now) {
    return (InputSender){
        .message.first = 1, .tick_rate = tick_rate, .send_rate = send_rate, .start = now};
}

static void forget_oldest(InputMessage *message, uint32_t count) {
    message->first += count;
    message->count -= count;
    memmove(message->frames, message->frames + count, message->count * sizeof *message->frames);
}

bool input_sender_advance(InputSender *sender, double now) {
    const double elapsed = now - sender->start + ROUNDING_SECONDS;
    const uint64_t tick = (uint64_t)(elapsed * sender->tick_rate);
    // The server has played through the pause, so frames for it would only be a backlog.
    if (tick > sender->next_tick + sender->tick_rate * INPUT_SENDER_PAUSE_MS / 1000) {
        sender->next_tick = tick;
    }
    InputMessage *message = &sender->message;
    for (; sender->next_tick <= tick; sender->next_tick++) {
        if (message->count == INPUT_FRAMES_MAX) {
            forget_oldest(message, 1);
        }
        message->frames[message->count++] = input_latch_take(&sender->latch);
    }
    const uint64_t send = (uint64_t)(elapsed * sender->send_rate);
    const bool is_due = send >= sender->next_send;
    sender->next_send = send + 1;
    return is_due;
}

double input_sender_next_send(const InputSender *sender) {
    return sender->start + (double)sender->next_send / sender->send_rate;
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
