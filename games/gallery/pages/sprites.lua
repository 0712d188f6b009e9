-- The fields that change how one texture is drawn.

local kit = require "kit"

local BLENDS = { "alpha", "add", "multiply", "replace" }

---@type Page
local page = { title = "Sprites", hint = "Tap to turn the bird, and to reorder the balloons." }

---@param cell Node
local function show_anchors(cell)
  for x, anchor in pairs { [-55] = { 0.5, 0.5 }, [35] = { 0, 0 } } do
    cell:add { texture = "crate", x = x, anchor = anchor }:run(kit.spin(5))
    cell:add { x = x, shape = { circle = 4, fill = kit.WHITE } }
  end
end

---@param cell Node
---@param blend Blend
local function show_blend(cell, blend)
  cell:add { texture = "sky", width = 180, height = 120, color = "#8080a0", color_blend = 0.6 }
  for i = 1, 3 do
    local angle = i * 2 * math.pi / 3
    cell:add {
      texture = "disc", x = 22 * math.sin(angle), y = 22 * math.cos(angle) - 4,
      color = ({ "#ff4040", "#40e060", "#4070ff" })[i], color_blend = 1, alpha = 0.8, blend = blend,
    }
  end
end

function page.build()
  kit.backdrop()
  show_anchors(kit.cell("anchor", 1, 4))
  scene.data.bird = kit.cell("flip_x", 2, 4):add { texture = "flap1", flip_x = true }

  local tints, pile = kit.cell("color and color_blend", 3, 4), kit.cell("z", 4, 4)
  for i = 1, 3 do
    local look = { texture = "pale_balloon", color = kit.accent(i), color_blend = 1 }
    local tinted, piled = tints:add(look), pile:add(look)
    tinted.x, tinted.scale = 64 * (i - 2), 0.7
    tinted:run(kit.sway({ color_blend = 0.2 }, { color_blend = 1 }, 1 + i / 3))
    piled.x, piled.z = 40 * (i - 2), i
  end
  scene.data.pile = pile

  for i, blend in ipairs(BLENDS) do
    show_blend(kit.cell('blend = "' .. blend .. '"', 4 + i, 4), blend)
  end
end

function page.tap()
  local bird = scene.data.bird
  bird.flip_x = not bird.flip_x
  for _, balloon in ipairs(scene.data.pile:children()) do
    balloon.z = balloon.z % 3 + 1
  end
end

return page
