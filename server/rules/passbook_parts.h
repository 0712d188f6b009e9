// What the passbook's two source files share.
#pragma once

#include "server/rules/passbook.h"

// The player's account, which is added if they have none. NULL when memory runs out.
Account *passbook_open_account(Passbook *passbook, uint32_t player);
