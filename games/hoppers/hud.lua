-- All that is written on the screen: the track that shows who leads, the clock, each player's own
-- score, the banners and the results.

local INK, GOLD = "#3b2f45", "#ffd23f"
local NAME_LETTERS = 10
local TRACK_WIDTH = 460
local PROGRESS_SECONDS = 0.5
local ROW_HEIGHT = 34

local hud = { WIDTH = 960, HEIGHT = 540 }

local MIDDLE, TOP = hud.WIDTH / 2, hud.HEIGHT - 34

---Adds bold text with an outline, which can be read against both sky and earth.
---@param parent Node
---@param fields table
---@return Node
local function write(parent, fields)
  local label = parent:add(fields)
  label.bold, label.outline, label.outline_color = true, 1 + label.font_size / 16, INK
  return label
end

---@param width number
---@param height number
---@param alpha number
---@return table shape
local function panel(width, height, alpha)
  local radius = math.min(height / 2, 18)
  return { rect = { width, height }, corner_radius = radius, fill = INK, fill_alpha = alpha }
end

---@param player Player
---@return string
function hud.short_name(player)
  if utf8.len(player.name) <= NAME_LETTERS then return player.name end
  return player.name:sub(1, utf8.offset(player.name, NAME_LETTERS) - 1) .. "…"
end

function hud.build()
  state.track = scene.hud:add { x = MIDDLE, y = TOP - 6, shape = panel(TRACK_WIDTH + 12, 10, 0.5) }
  state.track:add { texture = "flag", x = TRACK_WIDTH / 2 + 12, y = 12, scale = 0.22 }
  state.clock = write(scene.hud, { text = "", x = hud.WIDTH - 24, y = TOP, align = "right" })
  match:every(PROGRESS_SECONDS, "show_progress")
end

---@param player Player
function hud.add_player(player)
  player.data.face = state.track:add {
    texture = "face", color = player.data.color, color_blend = 1, scale = 0.7,
    x = -TRACK_WIDTH / 2, y = 7,
  }
  player.hud:add { texture = "carrot", x = 34, y = TOP }
  player.data.score_label = write(player.hud, { text = 0, x = 58, y = TOP, align = "left" })
end

---Players see an arrow over their own hopper, and names over the others.
---@param player Player
---@param hopper Node
function hud.label_hopper(player, hopper)
  local name = hud.short_name(player)
  local label = write(hopper, { text = name, color = player.data.color, font_size = 12, y = 74 })
  label:hide_from(player)
  hopper:add {
    texture = "arrow", color = GOLD, color_blend = 1, y = 80, z = 1, visible_to = { player },
  }
end

---Each face glides to its place, which costs far fewer bytes than moving it on every tick.
function hud.show_progress()
  for _, player in ipairs(match:players()) do
    local share = math.min(player.data.hopper.x / state.flag.x, 1)
    local glide = action.tween({ x = (share - 0.5) * TRACK_WIDTH }, PROGRESS_SECONDS)
    player.data.face:run(glide, { key = "glide" })
  end
end

---@param player Player
function hud.show_score(player) player.data.score_label.text = player.data.score end

function hud.show_clock()
  local seconds = state.seconds
  state.clock.text = string.format("%d:%02d", seconds // 60, seconds % 60)
  state.clock.color = state.phase == "race" and seconds <= 10 and GOLD or "#ffffff"
end

---Makes an empty banner, in place of any that is still showing.
---@param y number
---@return Node
local function new_banner(y)
  if state.banner then state.banner:remove() end
  state.banner = scene.hud:add { name = "banner", x = MIDDLE, y = y, scale = 0.6 }
  state.banner:run(action.scale_to(1, 0.3, { ease = "out_back" }))
  return state.banner
end

---@param headline string
---@param detail string
---@param seconds number
function hud.announce(headline, detail, seconds)
  local banner = new_banner(420)
  write(banner, { text = headline, color = GOLD, font_size = 46 })
  write(banner, { text = detail, font_size = 20, y = -46 })
  banner:run(action.sequence { action.fade_out(0.3, { delay = seconds }), action.remove() })
end

---@param row Node
---@param player Player
local function fill_row(row, player)
  local color, wins = player.data.color, player.data.wins
  row:add { texture = "face", color = color, color_blend = 1, scale = 0.6, x = -180, y = 2 }
  write(row, {
    text = hud.short_name(player), color = color, font_size = 18, align = "left", x = -158,
  })
  write(row, { text = wins > 0 and "★ " .. wins or "", color = GOLD, font_size = 16, x = 70 })
  write(row, { text = player.data.score, font_size = 20, align = "right", x = 190 })
end

---@param ranking Player[]
---@param winner Player?
function hud.show_results(ranking, winner)
  local banner, height = new_banner(436), 100 + #ranking * ROW_HEIGHT
  banner:add { shape = panel(440, height, 0.85), y = 36 - height / 2 }
  local headline = winner and hud.short_name(winner) .. " wins!" or "Time is up!"
  write(banner, { name = "headline", text = headline, color = GOLD, font_size = 32 })
  for index, player in ipairs(ranking) do
    fill_row(banner:add { y = -10 - index * ROW_HEIGHT }, player)
  end
  banner:add { text = "Get ready for round " .. state.round + 1, font_size = 15, y = 56 - height }
end

return hud
