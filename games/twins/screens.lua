-- The menu and the results. Each leads to a round, by its button or when its countdown ends.

local pond = require "pond"
local records = require "records"
local seats = require "seats"

local MENU_SECONDS, RESULTS_SECONDS = 12, 8
local MIDDLE = pond.WIDTH / 2
local INK, CREAM, PALE = "#06222e", "#fff3c4", "#bfeee6"
local TITLE = { "T", "W", "I", "N", "S" }
local TITLE_COLORS = { "#ff8a3d", "#ffd23f", "#74dd4b", "#45b8ff", "#ff74b1" }
local PODIUM_Y, PODIUM_SPACING = 190, 172

local BOB = action.forever(action.sequence {
  action.move_by(0, 12, 0.7, { ease = "in_out" }),
  action.move_by(0, -12, 0.7, { ease = "in_out" }),
})
local JUMP = action.forever(action.sequence {
  action.move_by(0, 30, 0.3, { ease = "out" }),
  action.move_by(0, -30, 0.5, { ease = "out_bounce" }),
})

local screens = {}

---@param label Node
function screens.count_down(label)
  label.data.seconds = label.data.seconds - 1
  label.text = "Starting in " .. label.data.seconds
  if label.data.seconds == 1 then match:after(1, "play") end
end

---@param text string
---@param seconds integer
local function add_play_button(text, seconds)
  scene.hud:add {
    name = "play", x = MIDDLE, y = 112, width = 260, height = 64, font_size = 30, bold = true,
    button = { label = text, color = "#ee7326" }, on_tap = "play",
  }
  local label = scene.hud:add {
    text = "Starting in " .. seconds, x = MIDDLE, y = 54, font_size = 18, color = PALE,
    data = { seconds = seconds },
  }
  label:run(action.times(seconds - 1, action.sequence {
    action.wait(1), action.call("count_down"),
  }))
end

local function add_title()
  for index, letter in ipairs(TITLE) do
    local tile = scene:add { texture = "title_tile", x = MIDDLE + (index - 3) * 152, y = 578 }
    tile:add {
      text = letter, y = 4, font_size = 88, bold = true, color = TITLE_COLORS[index],
      outline = 6, outline_color = "#33283c",
    }
    tile:run(action.sequence { action.wait(index * 0.15), BOB })
  end
end

---A row of cells that shows the rule: two foxes, joined by a path round those between them.
local function add_example()
  local row = scene:add { x = MIDDLE, y = 330 }
  for index, kind in ipairs { "owl", "fox", "frog", "whale", "crab", "fox", "panda" } do
    local cell = row:add { texture = "ground", x = (index - 4) * 90 }
    cell:add { texture = kind, scale = 0.54, y = 2, z = 2 }
  end
  local path = { -180, 0, -135, 77, 135, 77, 180, 0 }
  row:add { shape = { path = path, stroke_width = 14, join = "round" }, color = "#ff8a3d" }
  row:add { shape = { path = path, stroke_width = 5, join = "round" } }
  row:add { x = -180, emitter = "trail" }:run(action.forever(action.sequence {
    action.move_to(-180, 0, 0), action.follow({ table.unpack(path, 3) }, 1.2),
  }))
end

function screens.menu()
  pond.add()
  add_title()
  add_example()
  scene:add {
    text = "Tap two twins that a free path joins, with two turns at most.",
    x = MIDDLE, y = 238, font_size = 24, bold = true, color = CREAM,
  }
  scene:add {
    text = "Quick pairs score more. No mouse? Arrows move, Space picks and H hints.",
    x = MIDDLE, y = 198, font_size = 19, color = PALE,
  }
  add_play_button("Play", MENU_SECONDS)
  records.show()
end

---@param player Player
---@param x number
---@param best integer The highest score.
local function add_podium(player, x, best)
  local racer = player.data
  local height = 70 + 170 * racer.score / math.max(best, 1)
  local podium = scene:add { x = x, y = PODIUM_Y }
  podium:add {
    y = height / 2, color = racer.color, shape = { rect = { 148, height }, corner_radius = 16 },
  }
  podium:add { text = racer.score, y = height - 36, font_size = 40, bold = true, color = INK }
  podium:add { text = seats.short_name(player), y = -20, font_size = 20, bold = true }
  local mascot = podium:add { texture = racer.mascot, y = height + 54 }
  if racer.score > 0 and racer.score == best then
    mascot:add { texture = "crown", y = 66 }
    mascot:run(JUMP)
  end
end

---@param winners Player[]
---@return string
local function headline(winners)
  if #winners == 0 then return "No twins found" end
  return #winners == 1 and seats.short_name(winners[1]) .. " wins!" or "It's a tie!"
end

---@param winners Player[]
function screens.results(winners)
  pond.add()
  local ranking = seats.ranking()
  for rank, player in ipairs(ranking) do
    add_podium(player, MIDDLE + (rank - (#ranking + 1) / 2) * PODIUM_SPACING, ranking[1].data.score)
  end
  scene.hud:add {
    name = "headline", text = headline(winners), x = MIDDLE, y = 654, font_size = 60, bold = true,
    color = CREAM, outline = 7, outline_color = INK,
  }
  if #winners > 0 then
    scene:add { emitter = "confetti", x = MIDDLE, y = pond.HEIGHT + 10, z = -1 }
    scene:play("win")
  end
  add_play_button("Rematch", RESULTS_SECONDS)
  records.show()
end

return screens
