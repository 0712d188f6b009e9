---@meta
-- For the files in a game's `tests` folder. See testing.md.
-- luacheck: ignore 111 122 131 212 241

---What a test plays its match and checks it with.
---@class Test
local Test = {}

---Declares a test, which gets a fresh match.
---@param name string
---@param body fun(t: Test)
function test(name, body) end

---Adds a person, and runs one tick.
---@param name? string
---@param saved? table What `player:load()` is to give.
---@return Player
function Test:join(name, saved) end

---Sets one of `game.high_scores`, as if these had been stored.
---@param name string
---@param scores { name: string, score: number }[] Up to ten, in any order.
function Test:high_scores(name, scores) end

---Adds a bot, and runs one tick.
---@param name? string
---@return Player
function Test:bot(name) end

---Removes a player, and runs one tick.
---@param player Player
function Test:leave(player) end

---Cuts a person's connection, which lets go of their controls.
---@param player Player
function Test:disconnect(player) end

---@param player Player
function Test:reconnect(player) end

---Holds these controls from the next tick on, and lets go of the rest.
---@param player Player
---@param controls table<string, boolean|number[]|{ x: number, y: number }>
function Test:input(player, controls) end

---Holds one more button for one tick, which it runs.
---@param player Player
---@param button string
function Test:press(player, button) end

---Moves a person's pointer, from the next tick on.
---@param player Player
---@param x number
---@param y number
function Test:point(player, x, y) end

---Has a person see the world late from now on, for queries with `seen_by`. Needs `game.rewind`.
---@param player Player
---@param seconds number From 0 to 10.
function Test:lag(player, seconds) end

---Taps a node, and runs one tick.
---@param player Player
---@param node Node
---@param x? number
---@param y? number
function Test:tap(player, node, x, y) end

---@param count? integer One, unless given.
function Test:tick(count) end

---@param seconds number
function Test:wait(seconds) end

---Runs ticks until `condition` returns something true, and returns that.
---@generic T
---@param condition fun(): T?
---@param seconds? number Fails after this long; 10 unless given.
---@return T
function Test:wait_until(condition, seconds) end

---Whether the rules have called `match:finish()`.
---@return boolean
function Test:finished() end

---Tables are compared by their contents.
---@param got any
---@param wanted any
---@param note? string
function Test:equal(got, wanted, note) end

---@param got number
---@param wanted number
---@param margin? number 0.001 unless given.
---@param note? string
function Test:near(got, wanted, margin, note) end

---Fails for `false` and `nil`.
---@param value any
---@param note? string
function Test:ok(value, note) end

---Fails unless `action` raises an error.
---@param action function
---@param text? string What its message must hold.
---@param note? string
function Test:fails(action, text, note) end
