#include "client/mirror/inbox.h"

#include <string.h>

static void drop_first(Inbox *inbox, uint32_t count) {
    inbox->given = 0;
    if (count == 0) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        blob_release(inbox->events.items[i].payload);
    }
    const uint32_t left = inbox->events.count - count;
    memmove(inbox->events.items, inbox->events.items + count, left * sizeof(Event));
    memmove(inbox->numbers.items, inbox->numbers.items + count, left * sizeof(uint32_t));
    inbox->events.count = left;
}

void inbox_add(Inbox *inbox, uint32_t number, const Event *event) {
    if (!array_reserve(&inbox->seen, INBOX_NUMBERS) ||
        inbox->seen.items[number % INBOX_NUMBERS] >= number) {
        return;
    }
    inbox->seen.items[number % INBOX_NUMBERS] = number;
    drop_first(inbox, inbox->given ? inbox->given : inbox->events.count == EVENTS_WAITING_MAX);
    uint32_t place = inbox->events.count;
    if (!array_reserve(&inbox->events, place + 1) || !array_reserve(&inbox->numbers, place + 1)) {
        return;
    }
    for (; place > 0 && inbox->numbers.items[place - 1] > number; place--) {
        inbox->events.items[place] = inbox->events.items[place - 1];
        inbox->numbers.items[place] = inbox->numbers.items[place - 1];
    }
    inbox->events.items[place] = *event;
    inbox->numbers.items[place] = number;
    inbox->events.count++;
    blob_retain(event->payload);
}

uint32_t inbox_take(Inbox *inbox, uint32_t oldest_tick, double tick) {
    uint32_t spent = inbox->given;
    while (spent < inbox->events.count && inbox->events.items[spent].tick < oldest_tick) {
        spent++;
    }
    drop_first(inbox, spent);
    while (inbox->given < inbox->events.count && inbox->events.items[inbox->given].tick <= tick) {
        inbox->given++;
    }
    return inbox->given;
}

void inbox_free(Inbox *inbox) {
    drop_first(inbox, inbox->events.count);
    array_free(&inbox->events);
    array_free(&inbox->numbers);
    array_free(&inbox->seen);
}
