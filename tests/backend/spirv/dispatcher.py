"""Runs modules on the first Vulkan device. It is a process of its own, started by `lavapipe.py`.

It reads pickled requests. To ("run", module, buffers, overrides) it answers with the buffers' contents after one work
group has run, and to ("draw", scene) with the pictures.
"""

import pickle
import sys

import vulkan as vk
from painter import Painter

STORAGE, UNIFORM = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
BINDINGS = (STORAGE, STORAGE, UNIFORM, STORAGE)  # of set 0
BYTES = 1 << 14  # in each
STAGE, PIPELINE = vk.VK_SHADER_STAGE_COMPUTE_BIT, vk.VK_PIPELINE_BIND_POINT_COMPUTE


def open_device():
    """With every feature of Vulkan 1.3 that it has."""
    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
    physical = vk.vkEnumeratePhysicalDevices(instance)[0]
    features = vk.VkPhysicalDeviceVulkan13Features()
    for earlier in (vk.VkPhysicalDeviceVulkan12Features, vk.VkPhysicalDeviceVulkan11Features):
        features = earlier(pNext=features)
    features = vk.VkPhysicalDeviceFeatures2(pNext=features)
    vk.lib.vkGetPhysicalDeviceFeatures2(physical, vk.ffi.addressof(features))
    queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])]
    return vk.vkCreateDevice(physical, vk.VkDeviceCreateInfo(pNext=features, pQueueCreateInfos=queues), None)


class Dispatcher:
    def __init__(self):
        self.device = device = open_device()
        bindings = [
            vk.VkDescriptorSetLayoutBinding(binding=number, descriptorType=kind, descriptorCount=1, stageFlags=STAGE)
            for number, kind in enumerate(BINDINGS)
        ]
        layouts = [vk.vkCreateDescriptorSetLayout(device, vk.VkDescriptorSetLayoutCreateInfo(pBindings=bindings), None)]
        sizes = [vk.VkDescriptorPoolSize(type=kind, descriptorCount=1) for kind in BINDINGS]
        pool = vk.vkCreateDescriptorPool(device, vk.VkDescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None)
        wanted = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        self.sets = vk.vkAllocateDescriptorSets(device, wanted)
        self.layout = vk.vkCreatePipelineLayout(device, vk.VkPipelineLayoutCreateInfo(pSetLayouts=layouts), None)
        self.memories = [self._bind(*each) for each in enumerate(BINDINGS)]
        self.pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=0), None)

    def _bind(self, number, kind):
        device, usage = self.device, vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
        buffer = vk.vkCreateBuffer(device, vk.VkBufferCreateInfo(size=BYTES, usage=usage), None)
        size = vk.vkGetBufferMemoryRequirements(device, buffer).size
        memory = vk.vkAllocateMemory(device, vk.VkMemoryAllocateInfo(allocationSize=size, memoryTypeIndex=0), None)
        vk.vkBindBufferMemory(device, buffer, memory, 0)
        whole = [vk.VkDescriptorBufferInfo(buffer=buffer, offset=0, range=BYTES)]
        write = vk.VkWriteDescriptorSet(
            dstSet=self.sets[0], dstBinding=number, descriptorCount=1, descriptorType=kind, pBufferInfo=whole
        )
        vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)
        return vk.vkMapMemory(device, memory, 0, BYTES, 0)

    def _pipeline(self, code, overrides):
        module = vk.vkCreateShaderModule(self.device, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None)
        entries = [vk.VkSpecializationMapEntry(id_, 4 * at, 4) for at, id_ in enumerate(overrides)]
        data = b"".join(overrides.values())
        chosen = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))
        stage = vk.VkPipelineShaderStageCreateInfo(stage=STAGE, module=module, pName="main", pSpecializationInfo=chosen)
        info = vk.VkComputePipelineCreateInfo(stage=stage, layout=self.layout)
        return vk.vkCreateComputePipelines(self.device, vk.VK_NULL_HANDLE, 1, [info], None)[0]

    def run(self, code, buffers, overrides):
        for memory, content in zip(self.memories, buffers, strict=True):
            memory[:] = content.ljust(BYTES, b"\0")
        pipeline = self._pipeline(code, overrides)
        wanted = vk.VkCommandBufferAllocateInfo(commandPool=self.pool, level=0, commandBufferCount=1)
        commands = vk.vkAllocateCommandBuffers(self.device, wanted)
        vk.vkBeginCommandBuffer(commands[0], vk.VkCommandBufferBeginInfo())
        vk.vkCmdBindPipeline(commands[0], PIPELINE, pipeline)
        vk.vkCmdBindDescriptorSets(commands[0], PIPELINE, self.layout, 0, 1, self.sets, 0, None)
        vk.vkCmdDispatch(commands[0], 1, 1, 1)
        vk.vkEndCommandBuffer(commands[0])
        queue = vk.vkGetDeviceQueue(self.device, 0, 0)
        vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands[0]])], vk.VK_NULL_HANDLE)
        vk.vkQueueWaitIdle(queue)
        vk.vkDestroyPipeline(self.device, pipeline, None)
        return [bytes(memory) for memory in self.memories]


if __name__ == "__main__":
    dispatcher = Dispatcher()
    actions = {"run": dispatcher.run, "draw": lambda scene: Painter(dispatcher.device, dispatcher.pool).draw(**scene)}
    while sys.stdin.buffer.peek(1):
        action, *arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(actions[action](*arguments), sys.stdout.buffer)
        sys.stdout.buffer.flush()
