-- Four endless layers. Counting from 0, layer i moves at i times the speed, so the sky is still.

local kit = require "kit"

local LAYERS = { { "sky", 0 }, { "bushes", 40 }, { "trees", 50 }, { "grass", 30 } } -- Tile and y.
local SLOWEST, FASTEST = 5, 80

---@type Page
local page = {
  title = "Parallax",
  hint = "Each tap doubles the speed, from 5 up to 80. The next one reverses it.",
}

---@param speed integer
local function set_speed(speed)
  scene.data.speed = speed
  scene.data.readout.text = "Speed " .. speed
  for i, layer in ipairs(scene.data.layers) do
    layer.scroll = { -(i - 1) * speed, 0 }
  end
end

function page.build()
  scene.data.layers = {}
  for i, layer in ipairs(LAYERS) do
    local tile, y = table.unpack(layer)
    scene.data.layers[i] = scene:add { name = tile, parallax = { tile }, y = y }
  end
  scene.data.readout = scene:add {
    x = 480, y = 432, shape = { rect = { 150, 38 }, corner_radius = 19, fill = kit.INK },
  }:add { font_size = 18, bold = true, color = kit.GOLD }
  set_speed(SLOWEST)
end

function page.tap()
  local speed = scene.data.speed
  if speed == FASTEST then
    set_speed(-FASTEST)
  elseif speed == -FASTEST then
    set_speed(SLOWEST)
  else
    set_speed(2 * speed)
  end
end

return page
