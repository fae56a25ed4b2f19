"""Draws once into two colour pictures and a depth picture, in the process of `dispatcher.py`."""

from array import array

import vulkan as vk

SIZE = 8  # of the pictures, in pixels each way
_COLOR, _DEPTH = vk.VK_FORMAT_R32G32B32A32_SFLOAT, vk.VK_FORMAT_D32_SFLOAT
_GENERAL, _EVERYWHERE = vk.VK_IMAGE_LAYOUT_GENERAL, vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
_GRAPHICS = vk.VK_PIPELINE_BIND_POINT_GRAPHICS
_STAGES = {
    "vert": vk.VK_SHADER_STAGE_VERTEX_BIT,
    "geom": vk.VK_SHADER_STAGE_GEOMETRY_BIT,
    "frag": vk.VK_SHADER_STAGE_FRAGMENT_BIT,
}
_KINDS = {
    "uniform": vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    "storage": vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    "combined": vk.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    "texture": vk.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    "image": vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    "sampler": vk.VK_DESCRIPTOR_TYPE_SAMPLER,
}
_BUFFER_USES = 0x1 | 0x2 | 0x10 | 0x20 | 0x80  # copies both ways, uniforms, storage, vertices


def _aspect(format_):
    return vk.VK_IMAGE_ASPECT_DEPTH_BIT if format_ == _DEPTH else vk.VK_IMAGE_ASPECT_COLOR_BIT


def _whole(format_, size):
    layers = vk.VkImageSubresourceLayers(aspectMask=_aspect(format_), layerCount=1)
    return [vk.VkBufferImageCopy(imageSubresource=layers, imageExtent=vk.VkExtent3D(size, size, 1))]


class Painter:
    def __init__(self, device, pool):
        self._device = device
        wanted = vk.VkCommandBufferAllocateInfo(commandPool=pool, level=0, commandBufferCount=1)
        self._buffers = vk.vkAllocateCommandBuffers(device, wanted)
        self._commands = self._buffers[0]
        vk.vkBeginCommandBuffer(self._commands, vk.VkCommandBufferBeginInfo())

    def draw(self, stages, resources, vertices, counts, overrides, is_flipped, is_clockwise, are_points):
        """Gives the floats of each picture, row 0 first. What nothing covers is -1, and its depth is 1.

        `stages` has a module and an entry point's name for each stage. `resources` has a kind and floats for each
        binding of set 0; a texture is 2 by 2. `vertices` are vec4s at location 0. `counts` are those of vkCmdDraw.
        `overrides` has a float for each specialization constant's id.
        """
        commands, formats = self._commands, (_COLOR, _COLOR, _DEPTH)
        layout = self._bind(resources)
        targets = [self._image(each, SIZE, 0x20 if each == _DEPTH else 0x10) for each in formats]
        attachments = [
            vk.VkRenderingAttachmentInfo(
                imageView=view,
                imageLayout=_GENERAL,
                loadOp=vk.VK_ATTACHMENT_LOAD_OP_CLEAR,
                clearValue=vk.VkClearValue(color=vk.VkClearColorValue(float32=[1 if each == _DEPTH else -1] * 4)),
            )
            for (_, view), each in zip(targets, formats, strict=True)
        ]
        area = vk.VkRect2D(extent=vk.VkExtent2D(SIZE, SIZE))
        viewport = vk.VkViewport(0, SIZE * is_flipped, SIZE, -SIZE if is_flipped else SIZE, 0, 1)
        view = vk.VkPipelineViewportStateCreateInfo(pViewports=[viewport], pScissors=[area])
        self._wait()
        rendering = vk.VkRenderingInfo(
            renderArea=area, layerCount=1, pColorAttachments=attachments[:2], pDepthAttachment=attachments[2]
        )
        vk.lib.vkCmdBeginRendering(commands, vk.ffi.addressof(rendering))
        vk.vkCmdBindPipeline(
            commands, _GRAPHICS, self._pipeline(stages, layout, view, overrides, is_clockwise, are_points)
        )
        vk.vkCmdBindVertexBuffers(commands, 0, 1, [self._buffer(vertices)[0]], [0])
        vk.vkCmdDraw(commands, *counts)
        vk.lib.vkCmdEndRendering(commands)
        self._wait()
        copies = [self._buffer([0] * SIZE * SIZE * (1 if each == _DEPTH else 4)) for each in formats]
        for (image, _), (buffer, _), format_ in zip(targets, copies, formats, strict=True):
            vk.vkCmdCopyImageToBuffer(commands, image, _GENERAL, buffer, 1, _whole(format_, SIZE))
        vk.vkEndCommandBuffer(commands)
        queue = vk.vkGetDeviceQueue(self._device, 0, 0)
        vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], vk.VK_NULL_HANDLE)
        vk.vkQueueWaitIdle(queue)
        return [array("f", bytes(memory)).tolist() for _, memory in copies]

    def _memory(self, needs):
        wanted = vk.VkMemoryAllocateInfo(allocationSize=needs.size, memoryTypeIndex=0)
        return vk.vkAllocateMemory(self._device, wanted, None)

    def _buffer(self, floats):
        device, data = self._device, array("f", floats).tobytes()
        buffer = vk.vkCreateBuffer(device, vk.VkBufferCreateInfo(size=len(data), usage=_BUFFER_USES), None)
        memory = self._memory(vk.vkGetBufferMemoryRequirements(device, buffer))
        vk.vkBindBufferMemory(device, buffer, memory, 0)
        mapped = vk.vkMapMemory(device, memory, 0, len(data), 0)
        mapped[:] = data
        return buffer, mapped

    def _image(self, format_, size, usage):
        device, extent = self._device, vk.VkExtent3D(size, size, 1)
        info = vk.VkImageCreateInfo(
            imageType=1, format=format_, extent=extent, mipLevels=1, arrayLayers=1, samples=1, usage=usage | 0x3
        )
        image = vk.vkCreateImage(device, info, None)
        vk.vkBindImageMemory(device, image, self._memory(vk.vkGetImageMemoryRequirements(device, image)), 0)
        every = vk.VkImageSubresourceRange(aspectMask=_aspect(format_), levelCount=1, layerCount=1)
        self._wait(vk.VkImageMemoryBarrier(newLayout=_GENERAL, image=image, subresourceRange=every))
        info = vk.VkImageViewCreateInfo(image=image, viewType=1, format=format_, subresourceRange=every)
        return image, vk.vkCreateImageView(device, info, None)

    def _wait(self, *images):
        memory = vk.VkMemoryBarrier(
            srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
            dstAccessMask=vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT,
        )
        vk.vkCmdPipelineBarrier(
            self._commands, _EVERYWHERE, _EVERYWHERE, 0, 1, [memory], 0, None, len(images), list(images) or None
        )

    def _described(self, kind, floats):
        if kind in ("uniform", "storage"):
            return {"pBufferInfo": [vk.VkDescriptorBufferInfo(buffer=self._buffer(floats)[0], range=4 * len(floats))]}
        sampler, view = vk.vkCreateSampler(self._device, vk.VkSamplerCreateInfo(), None), None  # nearest, repeating
        if kind != "sampler":
            image, view = self._image(_COLOR, 2, vk.VK_IMAGE_USAGE_SAMPLED_BIT | vk.VK_IMAGE_USAGE_STORAGE_BIT)
            vk.vkCmdCopyBufferToImage(self._commands, self._buffer(floats)[0], image, _GENERAL, 1, _whole(_COLOR, 2))
        return {"pImageInfo": [vk.VkDescriptorImageInfo(sampler=sampler, imageView=view, imageLayout=_GENERAL)]}

    def _bind(self, resources):
        device, kinds = self._device, {number: _KINDS[kind] for number, (kind, _) in resources.items()}
        bindings = [
            vk.VkDescriptorSetLayoutBinding(number, kind, 1, vk.VK_SHADER_STAGE_ALL_GRAPHICS)
            for number, kind in kinds.items()
        ]
        info = vk.VkDescriptorSetLayoutCreateInfo(pBindings=bindings or None)
        layouts = [vk.vkCreateDescriptorSetLayout(device, info, None)]
        sizes = [vk.VkDescriptorPoolSize(type=kind, descriptorCount=len(kinds) + 1) for kind in _KINDS.values()]
        pool = vk.vkCreateDescriptorPool(device, vk.VkDescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None)
        wanted = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = vk.vkAllocateDescriptorSets(device, wanted)
        for number, resource in resources.items():
            described = self._described(*resource)
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[0], dstBinding=number, descriptorCount=1, descriptorType=kinds[number], **described
            )
            vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)
        layout = vk.vkCreatePipelineLayout(device, vk.VkPipelineLayoutCreateInfo(pSetLayouts=layouts), None)
        vk.vkCmdBindDescriptorSets(self._commands, _GRAPHICS, layout, 0, 1, sets, 0, None)
        return layout

    def _pipeline(self, stages, layout, view, overrides, is_clockwise, are_points):
        entries = [vk.VkSpecializationMapEntry(id_, 4 * at, 4) for at, id_ in enumerate(overrides)]
        data = array("f", overrides.values()).tobytes()
        chosen = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))
        infos = []
        for stage, (code, name) in stages.items():
            module = vk.vkCreateShaderModule(
                self._device, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None
            )
            infos.append(
                vk.VkPipelineShaderStageCreateInfo(
                    stage=_STAGES[stage], module=module, pName=name, pSpecializationInfo=chosen
                )
            )
        formats = vk.VkPipelineRenderingCreateInfo(pColorAttachmentFormats=[_COLOR] * 2, depthAttachmentFormat=_DEPTH)
        topology = vk.VK_PRIMITIVE_TOPOLOGY_POINT_LIST if are_points else vk.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
        blends = [vk.VkPipelineColorBlendAttachmentState(colorWriteMask=0xF)] * 2
        info = vk.VkGraphicsPipelineCreateInfo(
            pNext=formats,
            pStages=infos,
            pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(
                pVertexBindingDescriptions=[vk.VkVertexInputBindingDescription(0, 16, 0)],
                pVertexAttributeDescriptions=[vk.VkVertexInputAttributeDescription(0, 0, _COLOR, 0)],
            ),
            pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(topology=topology),
            pViewportState=view,
            pRasterizationState=vk.VkPipelineRasterizationStateCreateInfo(frontFace=int(is_clockwise), lineWidth=1),
            pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=1),
            pDepthStencilState=vk.VkPipelineDepthStencilStateCreateInfo(
                depthTestEnable=True, depthWriteEnable=True, depthCompareOp=vk.VK_COMPARE_OP_LESS_OR_EQUAL
            ),
            pColorBlendState=vk.VkPipelineColorBlendStateCreateInfo(pAttachments=blends),
            layout=layout,
        )
        return vk.vkCreateGraphicsPipelines(self._device, vk.VK_NULL_HANDLE, 1, [info], None)[0]
