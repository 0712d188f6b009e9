-- Gallery: each feature of the engine on a page of its own. Everyone looks at the same page.

local frame = require "frame"
local kit = require "kit"

---What each file in pages/ returns.
---@class Page
---@field title string
---@field hint string One line on what to try.
---@field build fun(...: any) Fills the scene. What changes afterwards is kept in `scene.data`.
---@field enter? fun(player: Player) For each player who is there, and each who comes later.
---@field leave? fun(player: Player)
---@field update? fun()
---@field tap? fun(x: number, y: number, player: Player) For a tap that nothing else has taken.
---@field poke? fun(bot: Player) What a bot does here, if not tap at random.

---@type Page[]
local PAGES = {
  (require "pages.atlases"),
  (require "pages.pixels"),
  (require "pages.sprites"),
  (require "pages.shapes"),
  (require "pages.text"),
  (require "pages.camera"),
  (require "pages.parallax"),
  (require "pages.stacks"),
  (require "pages.filters"),
  (require "pages.transitions"),
  (require "pages.emitters"),
  (require "pages.bursts"),
  (require "pages.sound"),
  (require "pages.interface"),
  (require "pages.easings"),
  (require "pages.joints"),
  (require "pages.steering"),
}

local TOUR_TICKS, POKE_TICKS = 180, 30 -- A bot stays three seconds, and pokes twice a second.

game.title = "Gallery"
game.size = { kit.WIDTH, kit.HEIGHT }
game.max_players = 4
game.categories = { "fish" }
game.inputs = {
  move = { stick = "left" },
  previous = { button = { "q", "page_up", "pad_left_shoulder" } },
  next = { button = { "e", "page_down", "pad_right_shoulder" } },
  tap = { button = { "space", "pad_a" } },
}

function game.start()
  match:present({ enter = "enter_page" }, "open", 1)
end

---Builds a page. This is the handler that `match:present` is given.
---@param number integer
---@param ... any For the page's `build`.
function game.open(number, ...)
  if number ~= state.page then state.opened_at = match.tick end
  state.page = number
  match.music = nil
  scene.on_tap = "tap_page"
  frame.add(PAGES, number)
  PAGES[number].build(...)
end

---@param number integer Past either end, it comes round to the other.
local function turn_to(number)
  local push = {
    kind = "push", direction = number < state.page and "right" or "left",
    duration = 0.35, ease = "in_out",
  }
  match:present({ enter = "enter_page", transition = push }, "open", (number - 1) % #PAGES + 1)
end

---@param node Node One of the frame's arrows or dots.
function game.turn_page(node)
  turn_to(node.data.page)
  return true
end

---@param player Player
function game.enter_page(player)
  local enter = PAGES[state.page].enter
  if enter then enter(player) end
end

---@param player Player
function game.leave(player)
  local leave = PAGES[state.page].leave
  if leave then leave(player) end
end

---@param player Player
---@param x number
---@param y number
function game.tap_page(_, player, _, x, y)
  local tap = PAGES[state.page].tap
  if tap then tap(x, y, player) end
end

---@param player Player
local function tap_at_random(player)
  player:tap(scene, math.random(120, kit.WIDTH - 120), math.random(140, 400))
end

function game.update()
  for _, player in ipairs(match:players()) do
    if player:pressed("previous") then turn_to(state.page - 1) end
    if player:pressed("next") then turn_to(state.page + 1) end
    if player:pressed("tap") then tap_at_random(player) end
  end
  local update = PAGES[state.page].update
  if update then update() end
end

---@param bot Player
function game.bot(bot)
  local ticks = match.tick - state.opened_at
  if ticks >= TOUR_TICKS then
    bot:tap(scene.hud:find("next"))
  elseif ticks % POKE_TICKS == 0 then
    local poke = PAGES[state.page].poke or tap_at_random
    poke(bot)
  end
end
