-- The folder art/bird.atlas is packed into one texture page, and its frames make a flip-book.

local kit = require "kit"

local FRAMES = atlas.names("bird", "flap")
local FRAME_SECONDS, PITCH = 0.09, 114

---@type Page
local page = {
  title = "Atlases and flip-books",
  hint = "Tap, or press Space, for slow motion and back. F3 counts the draw calls.",
}

---@param index integer
---@return number
local function x_of(index)
  return kit.WIDTH / 2 + PITCH * (index - (#FRAMES + 1) / 2)
end

---A ring that steps along the frames, in time with the large bird.
---@param flock Node
local function add_cursor(flock)
  local steps = {}
  for i = 1, #FRAMES do
    steps[i] = action.sequence { action.move_to(x_of(i), 135, 0), action.wait(FRAME_SECONDS) }
  end
  flock:add {
    x = x_of(1), y = 135,
    shape = { rect = { 104, 130 }, corner_radius = 12, stroke = kit.GOLD, stroke_width = 3 },
  }:run(action.forever(action.sequence(steps)))
end

function page.build()
  kit.backdrop()
  for i, name in ipairs(FRAMES) do
    kit.card(name, x_of(i), 135, 104, 130):add { texture = name, y = 14, z = 1, scale = 0.75 }
  end

  local flock = scene:add { z = 1 }
  for _, place in ipairs { { 480, 345, 1.8 }, { 250, 380, 0.8 }, { 700, 300, 1 } } do
    local x, y, scale = table.unpack(place)
    local bird = flock:add { texture = FRAMES[1], x = x, y = y, scale = scale }
    bird:run(action.forever(action.animate(FRAMES, FRAME_SECONDS)))
    bird:run(kit.sway({ y = y + 12 }, { y = y }, scale))
  end
  add_cursor(flock)
  scene.data.flock = flock
end

function page.tap()
  local flock = scene.data.flock
  flock.time_scale = flock.time_scale == 1 and 0.2 or 1
end

return page
